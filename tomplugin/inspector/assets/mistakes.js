// What beliefs are compared with, and how each falls short: false, stale, different or doubtful.
"use strict";

// Reality, or where that is silent the latest word. With a chain, what those people hold.
class Standard {
  constructor(log, chain, step, isTruth) {
    Object.assign(this, { isTruth, view: new View(log, chain, step, Infinity, true), cache: new Map() });
  }

  get({ key, thing, aspect }) {
    if (!this.cache.has(key)) this.cache.set(key, this.view.ground(thing, aspect) ?? this.latestWord(key));
    return this.cache.get(key);
  }

  latestWord(key) {
    const { view } = this;
    for (const event of view.backward(view.chain.length ? [] : view.log.told.get(key))) {
      const fact = view.claimed(event, key) ?? [...event.readings.keys()]
        .map((reader) => view.replace({ chain: [reader] }).claimed(event, key)).find(Boolean);
      const counts = fact && !event.speech.lie && !view.isEcho(event, fact);
      if (counts && view.heeds(event.speech.speaker)) return { fact, event, basis: "told" };
    }
    return null;
  }

  beliefs() {
    return [...this.view.log.topics.values()].map((topic) => this.get(topic)).filter(isWorthListing);
  }

  // Returns {kind, actual, missed} if a view's belief is not this standard's, or else null.
  judge(view, { fact, event, isOwnWord }) {
    const actual = this.get(fact);
    if (!actual?.fact.holder || actual.fact.holder === "here" || actual.fact.holder === fact.holder) return null;
    // The room that holds a thing's box is no error.
    if (fact.aspect === "location" && this.view.holders(actual.fact.holder).has(fact.holder)) return null;
    const isSpoken = Boolean(actual.event.speech);
    if (isOwnWord && !isSpoken) return null;
    const source = this.view.evidence(actual);
    const heard = view.log.lines[source.row]?.events.some((one) => view.holds(one) && one.wording?.words === source.wording?.words);
    const missed = view.reaches(source) || heard ? null : source;
    // An edit stands where its original stood, and an old value is no newer for being repeated.
    const isOlder = event.row <= source.row || (event.speech && this.view.isEcho(event, fact));
    let kind = "differs";
    if (this.isTruth && isSpoken && missed && isOlder) kind = "stale";
    else if (this.isTruth && (!isSpoken || actual.event.speech.speaker === null)) kind = "false";
    return { kind, actual, source, missed };
  }
}

function isWorthListing(belief) {
  return Boolean(belief) && belief.fact.value !== null && belief.fact.holder !== "here" && !belief.derived;
}

// Returns a view's beliefs, each with its `mistake` and `doubt`. Saying something makes no belief,
// so a speaker's own latest word is listed beside theirs, and is judged in its place.
function judged(view, standard) {
  const [atTheirWord, found] = [view.replace({ atTheirWord: true }), []];
  for (const { key, thing, aspect } of view.log.topics.values()) {
    const held = view.ground(thing, aspect);
    const said = view.chain.length === 1 && view.log.told.has(key) ? atTheirWord.ground(thing, aspect) : null;
    const own = said?.basis === "said" ? { ...said, isOwnWord: true } : null;
    const isRepeat = own && own.fact.holder === held?.fact.holder;
    if (isWorthListing(held)) found.push({ ...held, since: isRepeat ? null : own });
    if (isWorthListing(own) && !isRepeat) found.push(own);
  }
  for (const belief of found) {
    const mistake = standard.judge(view, belief);
    belief.mistake = belief.since && mistake?.actual.event.speech ? null : mistake;
    belief.doubt = view.doubt(belief);
  }
  return found;
}

// Returns who is mistaken or in doubt, as {belief, view, people, speaker}. Those who err alike come
// as one. `speaker` is the one among them, if any, who only said it.
function mistaken(log, base, step) {
  const [standard, groups] = [new Standard(log, base, step, true), new Map()];
  for (const person of log.folded.keys()) {
    const view = new View(log, [...base, person], step);
    for (const belief of judged(view, standard)) {
      if (belief.mistake?.kind === "differs") belief.mistake = null;
      const { fact, mistake, doubt, since } = belief;
      if (!mistake && (!doubt || since)) continue;
      const key = JSON.stringify([fact.key, fact.holder, mistake?.kind, Boolean(mistake?.missed), doubt?.row, view.evidence(belief).row]);
      if (!groups.has(key)) groups.set(key, { belief, view, people: [], speaker: null });
      groups.get(key).people.push(person);
      if (belief.isOwnWord) groups.get(key).speaker = person;
    }
  }
  const names = new Set(log.folded.values());
  const rank = ({ belief: { fact, mistake } }) => (
    fact.aspect === "location" && names.has(fact.thing) ? 3 : ["false", "stale", undefined].indexOf(mistake?.kind)
  );
  const recency = ({ belief }) => (belief.mistake?.source ?? belief.doubt).number;
  return [...groups.values()].sort((a, b) => rank(a) - rank(b) || recency(b) - recency(a));
}
