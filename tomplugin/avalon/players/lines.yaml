# What belief bots say, by kind. Every role draws on every line alike.
object:
  - "What {name} claims cannot be true."
retort:
  - "I am good, and {name} is evil for saying otherwise."
  - "Nice try. {name} is the traitor here."
  - "That is a frame-up. {name} is evil."
  - "Look at who is pointing the finger. I think {name} is a spy."
defend:
  - "I am good, whatever you have heard."
  - "You have the wrong person, {name}."
  - "I'm a loyal servant. Check my votes."
  - "Blame me if you like, but it will cost us the game."
  - "I have done nothing but help this table."
know:
  - "I know that {name} is evil."
  - "{name} is evil. Nothing else adds up."
  - "From where I sit, {name} has to be a spy."
  - "No doubt about it, {name} is evil."
blame:
  - "Remember quest {quest}? I think {name} is evil."
  - "Quest {quest} did not fail by itself. {name} is a spy."
  - "After quest {quest}, {name} looks evil to me."
suspect:
  - "I think {name} is evil."
  - "{name} is probably a spy."
  - "Going by the votes, {name} is evil."
  - "My bet is that {name} is a traitor."
  - "{name} looks evil to me."
hunch:
  - "Never mind how I know: {name} is evil."
  - "Call it a hunch, but {name} is a spy."
  - "I have my reasons. {name} is evil."
vouch:
  - "I think {name} is good."
  - "I trust {name}."
  - "{name} looks loyal to me."
  - "For what it is worth, {name} is good."
deny:
  - "That fail was not mine."
  - "I played success, I swear."
  - "Someone on that quest let us down, and it wasn't me."
last:
  - "A fifth rejection loses the game."
  - "This is our last try."
  - "We are out of teams, like it or not."
mine:
  - "This is the best team I can see."
  - "My pick. Tell me if you have a better one."
  - "I have thought it over, and I stand by this team."
  - "Let's try these and see what we learn."
failed:
  - "It holds everyone from quest {quest}, where a fail was played."
  - "Have we forgotten quest {quest} already?"
passed:
  - "Quest {quest} passed with all of this team on it."
  - "They came through on quest {quest}."
next:
  - "Otherwise {name} picks the last team."
  - "Turn this down and the last word goes to {name}."
left out:
  - "I would feel better if I were on it."
  - "Why leave me out?"
  - "A team without me is always harder to judge."
safe:
  - "That is about as safe as any team."
  - "I can't see a better team."
  - "Nothing against this one so far."
fair:
  - "Not my first choice, but it could work."
  - "I am in two minds about this one."
  - "There are safer teams, and worse ones."
risky:
  - "It is a gamble, but its result would tell us more."
  - "That team makes me nervous."
  - "On paper, the odds are poor."
