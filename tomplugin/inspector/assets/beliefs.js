// Works out any chain's beliefs at any line. It follows audiences, lens, believing and trusting in
// tomplugin/beliefs, and the browser tests compare the two on random histories.
"use strict";

class Audience {
  constructor([open, secret, missed, aware, addressed]) {
    Object.assign(this, { aware, open: new Set(open), secret: new Set(secret) });
    Object.assign(this, { missed: new Set(missed), addressed: new Set(addressed) });
  }

  seems(person) {
    return this.open.has(person) || this.missed.has(person);
  }

  takenBy(person) {
    if (!this.open.has(person) && !this.secret.has(person)) return null;
    if (!this.secret.size && !this.missed.size) return this;
    const knows = (other) => this.aware.some(([a, b]) => a === person && b === other);
    const secret = [...this.secret].filter((one) => one === person || knows(one));
    const aware = this.aware.filter(
      ([a, b]) => a === person || secret.includes(a) || (b === person && knows(a)),
    );
    return new Audience([[...this.open, ...this.missed], secret, [], aware, this.addressed]);
  }

  reaches(chain) {
    return chain.reduce((audience, person) => audience && audience.takenBy(person), this) !== null;
  }
}

class Log {
  constructor(data) {
    const audiences = data.audiences.map((parts) => new Audience(parts));
    const facts = data.facts.map(([thing, aspect, holder, subject, attribute, value, kind, visible]) => (
      { key: Log.key(thing, aspect), thing, aspect, holder, subject, attribute, value, kind, visible }
    ));
    const pick = (numbers = []) => numbers.map((number) => facts[number]);
    this.trust = data.trust;
    this.claimsNest = data.claimsNest;
    this.folded = new Map(data.people);
    this.lines = data.lines.map(([text, audience]) => ({ text, audience: audiences[audience] }));
    this.events = data.events.map((event, number) => ({
      scans: [], lapses: [], stashes: [], trust: [], ...event, number,
      audience: audiences[event.audience],
      facts: pick(event.facts),
      shown: pick(event.shown),
      readings: new Map((event.readings ?? []).map(([person, own]) => [person, pick(own)])),
    }));
    this.topics = new Map(facts.map((fact) => [fact.key, fact]));
    for (const name of ["seen", "told", "scans", "lapses", "stashes", "trusted", "everIn"]) this[name] = new Map();
    for (const fact of facts) {
      if (fact.aspect === "location") Log.add(this.everIn, fact.holder, fact.thing);
      if (fact.aspect === "label") this.topics.set(Log.key(fact.thing, "contents"), { ...fact, aspect: "contents" });
    }
    for (const event of this.events) {
      const all = [...event.facts, ...event.shown, ...[...event.readings.values()].flat()];
      for (const fact of all) Log.add(event.speech ? this.told : this.seen, fact.key, event);
      for (const name of event.scans) Log.add(this.scans, name, event);
      for (const name of event.stashes) Log.add(this.stashes, name, event);
      for (const [, hearer, speaker] of event.trust) Log.add(this.trusted, Log.key(hearer, speaker), event);
      for (const name of event.lapses) Log.add(this.lapses, name, event);
    }
  }

  static key(thing, aspect) {
    return `${thing}\n${aspect}`;
  }

  static add(index, key, item) {
    if (!index.has(key)) index.set(key, []);
    if (index.get(key).at(-1) !== item) index.get(key).push(item);
  }
}

class View {
  constructor(log, chain, step, end = Infinity) {
    Object.assign(this, { log, step, end, chain: chain.filter((one, n) => one !== chain[n - 1]) });
  }

  before(event) {
    return new View(this.log, this.chain, this.step, event.number);
  }

  reaches(event) {
    return event.step <= this.step && event.audience.reaches(this.chain);
  }

  holds(event) {
    return this.reaches(event) && !(event.unless >= 0 && this.reaches(this.log.events[event.unless]));
  }

  *backward(timeline = [], after = null) {
    for (let n = timeline.length - 1; n >= 0 && timeline[n].number > (after?.number ?? -1); n--) {
      if (timeline[n].number < this.end && this.holds(timeline[n])) yield timeline[n];
    }
  }

  factsOf(event) {
    return event.readings.get(this.chain[0]) ?? event.facts;
  }

  // Every belief that has a value, as {fact, event, basis}.
  beliefs() {
    const found = [...this.log.topics.values()].map((topic) => this.ground(topic.thing, topic.aspect));
    return found.filter((one) => one && one.fact.value !== null && !one.derived);
  }

  ground(thing, aspect) {
    const key = Log.key(thing, aspect);
    const seen = this.sighting(key);
    const found = (this.chain.length && this.hearsay(key, seen)) || seen;
    if (aspect === "contents") return this.contents(thing, found);
    const scan = found && aspect === "location" && this.absence(found);
    return scan ? { fact: { ...found.fact, value: null, holder: null }, event: scan, basis: "gone" } : found;
  }

  // A look around shows a hiding place only to those who know of it.
  notices(event, thing) {
    const mentions = this.log.stashes.get(thing);
    return !mentions || mentions.some((one) => one.number <= event.number && this.holds(one));
  }

  sighting(key) {
    for (const event of this.backward(this.log.seen.get(key))) {
      const shown = this.chain.length ? event.shown.filter((one) => one.key === key && this.notices(event, one.thing)) : [];
      const fact = [...shown, ...event.facts].findLast((one) => one.key === key);
      if (fact) return { fact, event, basis: "seen" };
    }
    return null;
  }

  evidence({ fact, event, basis }) {
    while (basis === "seen" && !event.facts.some((one) => one.key === fact.key)) {
      const earlier = this.before(event).ground(fact.thing, fact.aspect);
      if (earlier?.basis !== "seen" || earlier.fact.holder !== fact.holder) break;
      event = earlier.event;
    }
    return event;
  }

  hearsay(key, seen) {
    const [rest, last] = [this.chain.slice(0, -1), this.chain.at(-1)];
    for (const event of this.backward(this.log.told.get(key), seen?.event)) {
      const fact = this.factsOf(event).findLast((one) => one.key === key);
      const { speaker } = event.speech;
      if (speaker && !this.log.claimsNest && this.chain.length > 1 + this.chain.includes(speaker)) continue;
      const hearer = new View(this.log, speaker === last ? rest : this.chain, this.step, this.end);
      const stated = hearer.statedTrust(speaker);
      if (speaker !== null && !(stated ?? this.log.trust !== "trusted_only")) continue;
      const expected = speaker === null || rest.includes(speaker);
      if (fact && (expected || (hearer.chain.length && hearer.before(event).trusts(speaker, fact, stated)))) {
        return { fact, event, basis: speaker === last ? "said" : "told" };
      }
    }
    return null;
  }

  statedTrust(speaker) {
    const event = this.backward(this.log.trusted.get(Log.key(this.chain.at(-1), speaker))).next().value;
    return event && event.trust[0][0] === "trust";
  }

  trusts(speaker, claim, stated) {
    const seen = this.log.trust === "always" ? null : this.sighting(claim.key);
    if (!seen || [null, "here"].includes(seen.fact.value)) return true;
    if (seen.fact.holder === claim.holder) return true;
    const hearer = this.log.folded.get(this.chain.at(-1));
    const lapse = this.log.lapses.get(hearer)?.find(
      (event) => event.number > seen.event.number && event.number < this.end && this.reaches(event),
    );
    if (this.log.trust === "later_leaver" && !stated) return Boolean(lapse?.audience.seems(speaker));
    const located = claim.aspect === "location";
    if (lapse || !(located || seen.fact.visible) || (located && this.absence(seen))) return true;
    const there = this.seenPlace(claim.thing);
    return this.seenPlace(hearer) !== there && (located || there !== null);
  }

  seenPlace(thing) {
    for (const passed = new Set(); thing !== null && !passed.has(thing); ) {
      passed.add(thing);
      const seen = this.sighting(Log.key(thing, "location"));
      thing = seen?.fact.holder ?? null;
      if (seen?.fact.kind === "place") return thing;
    }
    return null;
  }

  absence({ fact, event, basis }) {
    if (fact.value === null || !this.chain.length) return null;
    const met = () => [...this.log.folded.values()].includes(fact.thing) && this.sighting(fact.key);
    for (const scan of this.backward(this.log.scans.get(fact.holder), event)) {
      const isRoom = [...scan.facts, ...scan.shown].some((one) => one.kind === "place" && one.holder === fact.holder);
      if (basis === "seen" || !isRoom || met()) return scan;
    }
    return null;
  }

  contents(holder, stated) {
    const things = [...new Set(this.log.everIn.get(holder))].sort().map((thing) => this.ground(thing, "location"));
    const inside = things.filter((one) => one?.fact.holder === holder);
    const last = inside.toSorted((a, b) => a.event.number - b.event.number).at(-1);
    if (last && (!stated || stated.event.number < last.event.number)) {
      const [value, held] = ["subject", "thing"].map((part) => inside.map((one) => one.fact[part]).join(", "));
      return { ...last, fact: { value, holder: held }, derived: true };
    }
    const label = !stated && this.chain.length ? this.ground(holder, "label") : null;
    if (!label || !this.backward(this.log.scans.get(holder)).next().done) return stated;
    const fact = { ...label.fact, key: Log.key(holder, "contents"), aspect: "contents", attribute: "contents" };
    return { fact, event: label.event, basis: "label" };
  }

  // What `truth` has instead of this belief, or null. The room that holds a thing's box is no error.
  static contradiction({ fact }, truth) {
    const actual = truth.ground(fact.thing, fact.aspect)?.fact;
    if (!actual?.holder || actual.holder === "here" || actual.holder === fact.holder) return null;
    const passed = new Set();
    for (let at = actual.holder; fact.aspect === "location" && at && !passed.has(at); ) {
      passed.add(at);
      at = truth.ground(at, "location")?.fact.holder;
    }
    return passed.has(fact.holder) ? null : actual.value;
  }
}
