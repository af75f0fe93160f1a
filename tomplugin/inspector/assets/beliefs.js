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
    const aware = this.aware
      .filter(([a, b]) => secret.includes(b) || (secret.includes(a) && this.seems(b)))
      .filter(([a, b]) => a === person || secret.includes(a) || (b === person && knows(a)));
    return new Audience([[...this.open, ...this.missed], secret, [], aware, this.addressed]);
  }

  reaches(chain) {
    return chain.reduce((audience, person) => audience && audience.takenBy(person), this) !== null;
  }
}

class Log {
  constructor(data) {
    const audiences = data.audiences.map((parts) => new Audience(parts));
    const facts = data.facts.map(([thing, aspect, holder, believer, subject, attribute, value, kind, visible, doubted, guessed]) => (
      { key: Log.key(thing, aspect), thing, aspect, holder, believer, subject, attribute, value, kind, visible, doubted, guessed }
    ));
    const pick = (numbers = []) => numbers.map((number) => facts[number]);
    const wordings = data.wordings.map(([heading, speaker, words, tags]) => ({ heading, speaker, words, tags }));
    Object.assign(this, { trust: data.trust, claimsNest: data.claimsNest, sides: data.sides });
    this.folded = new Map(data.people);
    this.lines = data.lines.map(([wording, audience, parent]) => (
      { ...wordings[wording], audience: audiences[audience], parent, events: [] }
    ));
    this.events = data.events.map((event, number) => ({
      scans: [], lapses: [], stashes: [], trust: [], unless: [], outdates: [], ...event, number,
      audience: audiences[event.audience],
      wording: wordings[event.wording],
      wordings: new Map((event.wordings ?? []).map(([person, own]) => [person, wordings[own]])),
      facts: pick(event.facts),
      shown: pick(event.shown),
      readings: new Map((event.readings ?? []).map(([person, own]) => [person, pick(own)])),
    }));
    this.topics = new Map(facts.map((fact) => [fact.key, fact]));
    for (const name of ["seen", "told", "doubted", "reported", "scans", "lapses", "stashes", "trusted", "everIn"]) this[name] = new Map();
    for (const fact of facts) {
      if (fact.aspect === "location") Log.add(this.everIn, fact.holder, fact.thing);
      if (fact.aspect === "label") this.topics.set(Log.key(fact.thing, "contents"), { ...fact, aspect: "contents" });
    }
    for (const event of this.events) {
      const all = [...event.facts, ...event.shown, ...[...event.readings.values()].flat()];
      for (const fact of all) {
        const said = fact.doubted ? this.doubted : fact.believer === null ? this.told : this.reported;
        Log.add(event.speech ? said : this.seen, fact.key, event);
      }
      if (event.wording) this.lines[event.row].events.push(event);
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
  constructor(log, chain, step, end = Infinity, atTheirWord = false) {
    Object.assign(this, { log, step, end, atTheirWord, chain: chain.filter((one, n) => one !== chain[n - 1]) });
  }

  replace(change) {
    const { log, chain, step, end, atTheirWord } = { ...this, ...change };
    return new View(log, chain, step, end, atTheirWord);
  }

  before(event) {
    return this.replace({ end: event.number });
  }

  until(event) {
    return this.replace({ end: event.number + 1 });
  }

  // The view of those who are before the last of the chain.
  outer() {
    return this.replace({ chain: this.chain.slice(0, -1) });
  }

  reaches(event) {
    return event.step <= this.step && event.audience.reaches(this.chain);
  }

  holds(event) {
    return this.reaches(event) && !event.unless.some((number) => this.reaches(this.log.events[number]));
  }

  *backward(timeline = [], after = null) {
    for (let n = timeline.length - 1; n >= 0 && timeline[n].number > (after?.number ?? -1); n--) {
      if (timeline[n].number < this.end && this.holds(timeline[n])) yield timeline[n];
    }
  }

  forward(timeline, after) {
    return [...this.backward(timeline, after)].reverse();
  }

  // The events that have words, as {event, rows}. One narrated sentence's events come as one.
  lines() {
    const found = [];
    for (const event of this.forward(this.log.events).filter((one) => one.wording)) {
      const last = found.at(-1);
      if (event.sentence === undefined || event.sentence !== last?.event.sentence) found.push({ event, rows: [] });
      else if (event.speech && !last.event.speech) last.event = event;
      found.at(-1).rows.push(event.row);
    }
    return found;
  }

  reading(event) {
    return event.readings.get(this.chain[0]) ?? event.facts;
  }

  // What some speech says of a key, apart from doubts and reported beliefs.
  claimed(event, key) {
    return this.reading(event).findLast((one) => one.key === key && !one.doubted && one.believer === null);
  }

  // Every belief that has a value, as {fact, event, basis}.
  beliefs() {
    const found = [...this.log.topics.values()].map((topic) => this.ground(topic.thing, topic.aspect));
    return found.filter((one) => one && one.fact.value !== null && !one.derived);
  }

  ground(thing, aspect) {
    const key = Log.key(thing, aspect);
    const seen = this.sighting(key);
    const own = (this.chain.length && this.hearsay(key, seen)) || seen;
    const found = (this.chain.length > 1 && this.report(key, own)) || own;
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

  // The last speech since a belief's ground that seemed to change it, and gave no new value.
  doubt({ fact, event }) {
    for (const later of this.backward(this.chain.length ? this.log.doubted.get(fact.key) : [], event)) {
      const casts = this.reading(later).some((one) => one.doubted && one.key === fact.key);
      if (casts && this.heeds(later.speech.speaker)) return later;
    }
    return null;
  }

  report(key, found) {
    const [hearers, believer] = [this.outer(), this.log.folded.get(this.chain.at(-1))];
    for (const event of hearers.backward(this.log.reported.get(key), found?.event)) {
      if (found?.event.outdates.includes(event.number)) continue;
      const fact = this.reading(event).findLast((one) => one.key === key && one.believer === believer);
      if (fact && hearers.heeds(event.speech.speaker)) return { fact, event, basis: "reported" };
    }
    return null;
  }

  hearsay(key, seen) {
    for (const event of this.backward(this.log.told.get(key), seen?.event)) {
      const [fact, { speaker }] = [this.claimed(event, key), event.speech];
      if (fact && this.heeds(speaker) && this.accepts(event, fact, seen) && !this.isEcho(event, fact)) {
        return { fact, event, basis: speaker === this.chain.at(-1) ? "said" : "told" };
      }
    }
    return null;
  }

  // Whether a speaker only repeats an old value, having missed the word that changed it.
  isEcho(event, fact) {
    if (!(fact.guessed && event.speech.speaker && fact.holder)) return false;
    const theirs = this.replace({ chain: [...this.chain, event.speech.speaker] });
    let [behind, left] = [false, 20];
    for (const earlier of this.before(event).backward(this.log.told.get(fact.key))) {
      if (!left--) break;
      const old = this.claimed(earlier, fact.key);
      if (!old) continue;
      const [short, long] = [old, fact].map((one) => one.holder?.split(" ") ?? []).sort((a, b) => a.length - b.length);
      const agrees = short.length > 0 && short.every((word) => long.includes(word));
      if (theirs.reaches(earlier) && (behind || !agrees)) return agrees;
      behind ||= !agrees;
    }
    return false;
  }

  accepts(event, fact, seen) {
    const [{ speaker, lie }, { chain }] = [event.speech, this];
    if (speaker && !this.log.claimsNest && chain.length > 1 + chain.includes(speaker)) return false;
    if (speaker === null || chain.slice(0, -1).includes(speaker)) return true;
    if (speaker === chain.at(-1) && chain.length === 1) return this.atTheirWord && !seen && !lie;
    const hearer = speaker === chain.at(-1) ? this.outer() : this;
    return hearer.before(event).trusts(speaker, fact, hearer.statedTrust(speaker));
  }

  heeds(speaker) {
    if (speaker === null) return true;
    const hearer = speaker === this.chain.at(-1) ? this.outer() : this;
    return hearer.statedTrust(speaker) ?? this.log.trust !== "trusted_only";
  }

  statedTrust(speaker) {
    if (!this.chain.length) return undefined;
    const hearer = this.chain.at(-1);
    const event = this.backward(this.log.trusted.get(Log.key(hearer, speaker))).next().value;
    return event?.trust.some(([kind, one, other]) => kind === "trust" && one === hearer && other === speaker);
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

  // A thing with all that is taken to hold it, out to its place.
  holders(thing) {
    const found = new Set();
    for (; thing && !found.has(thing); thing = this.ground(thing, "location")?.fact.holder) found.add(thing);
    return found;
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
      const key = Log.key(holder, "contents");
      const [value, held] = ["subject", "thing"].map((part) => inside.map((one) => one.fact[part]).join(", "));
      return { ...last, fact: { key, value, holder: held }, derived: true };
    }
    const label = !stated && this.chain.length ? this.ground(holder, "label") : null;
    if (!label || !this.backward(this.log.scans.get(holder)).next().done) return stated;
    const fact = { ...label.fact, key: Log.key(holder, "contents"), aspect: "contents", attribute: "contents" };
    return { fact, event: label.event, basis: "label" };
  }
}
