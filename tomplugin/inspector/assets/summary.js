// The summary: a card for each mistaken belief and each false claim, with the line that shows it.
"use strict";

const CARDS = 6;

function showSummary() {
  const standard = new Standard(log, base, state.step, true);
  const cards = [
    ...mistaken(log, base, state.step).map((group) => (id) => mistakeCard(group, standard, id)),
    ...falseClaims(new View(log, base, state.step)).map((claim) => (id) => claimCard(claim, id)),
  ];
  fill("summary-none", cards.length ? [] : "At this line, no belief or claim is known to be false, stale or doubtful.");
  paged("summary", cards, (card, n) => card(`summary-${n}`), CARDS);
}

function mistakeCard({ belief, view, people: holders, speaker }, standard, id) {
  const { fact, mistake } = belief;
  const believers = holders.filter((person) => person !== speaker);
  const who = [
    speaker === null ? [] : [personLink(speaker, `${id}-speaker`), believers.length ? " said, and " : " last said "],
    joined(believers.map((person, n) => personLink(person, `${id}-${n}`)), ", "),
    ["", " believes ", " believe "][Math.min(2, believers.length)],
  ];
  const held = [who, valueOf(fact), " (", lineLink(view.evidence(belief), `${id}-from`), ")"];
  const instead = mistake ? ["; ", attribution(standard, mistake.actual), ": ", valueOf(mistake.actual.fact)] : [];
  return card(kindOf(belief), badge(kindOf(belief)), fact, [held, instead], reasons(belief, id));
}

function claimCard({ fact, event, speaker, disproof }, id) {
  const claimed = [personLink(speaker, `${id}-speaker`), " claimed ", valueOf(fact), " (", lineLink(event, `${id}-from`), ")"];
  return card("claim", badge("false", "false claim"), fact, claimed, quoted("Disproved by", disproof, `${id}-against`));
}

function card(kind, label, fact, sentence, evidence) {
  const title = make("div", { className: "row" }, make("strong", {}, topicOf(fact)), label);
  return make("li", { className: `card is-${kind}` }, title, make("p", {}, sentence), evidence);
}

function valueOf(fact) {
  return make("strong", {}, clipped(fact.value, 80));
}

function personLink(person, id) {
  return link(make("bdi", {}, person), id, () => {
    update({ chain: withoutRepeats([person]), against: null });
    byId("minds").scrollIntoView();
  });
}
