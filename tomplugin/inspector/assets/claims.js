// Who claimed what in a view, whom they contradicted, and which claims proved false. It follows
// tomplugin/beliefs/claims.py, and the browser tests compare the two.
"use strict";

// Returns each claim as {fact, event, speaker, contradicts}, oldest first.
function claimsIn(view) {
  const found = [];
  for (const [key, timeline] of view.log.told) {
    let standing = [];
    for (const event of view.forward(timeline)) {
      const [fact, { speaker }] = [view.claimed(event, key), event.speech];
      if (!fact || fact.value === null || speaker === null) continue;
      const contradicts = standing.filter((one) => conflict(view, one.fact, fact));
      const isDropped = (one) => contradicts.includes(one) || one.fact.holder === fact.holder;
      found.push({ fact, event, speaker, contradicts, basis: "told" });
      standing = [...standing.filter((one) => one.speaker !== speaker || !isDropped(one)), found.at(-1)];
    }
  }
  return found.sort((a, b) => a.event.number - b.event.number);
}

// Returns the claims that a view knows to be false, newest first, each with its `disproof`. A
// trusted word that goes against a briefing is left out, since it counts as the latest word.
function falseClaims(view) {
  const isNews = ({ event, speaker, disproof }) => disproof.speech && disproof.number < event.number && !event.speech.lie && view.heeds(speaker);
  const tested = claimsIn(view).map((claim) => ({ ...claim, disproof: disproof(view, claim) }));
  return tested.filter((claim) => claim.disproof && (view.chain.length || !isNews(claim))).reverse();
}

// Whether two values of one key cannot both hold. "Not a seer" denies only "seer".
function conflict(view, first, second) {
  const values = [first, second].map((fact) => fact.holder ?? "here");
  const [one, other] = values.map((value) => value.replace(/^not (?:(?:an?|the) )?/, ""));
  const denials = values.filter((value) => value.startsWith("not ")).length;
  if (values.includes("here") || denials) return denials === 1 && one === other;
  if (["time", "day", "date", "deadline"].includes(first.aspect)) return differInTime(one, other);
  if (first.aspect === "wants" || !differ(one, other)) return false;
  const isOutside = (inner, outer) => [...view.holders(inner)].every((holder) => differ(outer, holder));
  if (first.aspect === "location") return isOutside(one, other) && isOutside(other, one);
  if (first.aspect !== "role") return true;
  const sides = new Map(Object.entries(view.log.sides));
  if (sides.has(one) || sides.has(other)) return [...sides.values()].every((roles) => roles.includes(one) || roles.includes(other));
  const isOffice = (role) => ["leader", "captain", "president", "chair", "host", "winner"].includes(role);
  return !one.endsWith(other) && !other.endsWith(one) && isOffice(one) === isOffice(other);
}

// These follow beliefs/conflicts.py.
const CLOCK = /\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b|\b(\d\d?):(\d\d)/g;
const CALENDAR = [
  "monday tuesday wednesday thursday friday saturday sunday",
  "january february march april may june july august september october november december",
].map((names) => names.split(" "));
const wordsIn = (value) => value.match(/[\p{L}_]+/gu) ?? [];
const numbersIn = (value) => (value.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d{1,18}(?:\.\d{1,18})?/g) ?? []).map(Number);
const shorterFirst = (...pair) => pair.sort((a, b) => a.length - b.length);
const areDisjoint = (ours, theirs) => ours.length > 0 && theirs.length > 0 && !ours.some((one) => theirs.includes(one));

function differ(one, other) {
  const [ours, theirs] = [numbersIn(one), numbersIn(other)];
  if (![one, other].every((value) => /[\p{L}\d_]/u.test(value))) return one !== other;
  const more = [hasMore(one, other), hasMore(other, one)];
  if (![one, other].some((value) => /^[^\p{L}\d_]*\d/u.test(value))) return more.every(Boolean) || differInNumbers(ours, theirs);
  const [small, large] = [Math.min(...ours, ...theirs), Math.max(...ours, ...theirs)];
  const isScaled = ours.length === 1 && theirs.length === 1 && [1e3, 1e6, 1e9].some((scale) => Math.abs(small * scale - large) < 1e-4);
  return !(isScaled && more.some(Boolean)) && !more.every(Boolean) && differInNumbers(ours, theirs);
}

function differInTime(...values) {
  const named = (names) => values.map((value) => names.filter((name) => wordsIn(value).some((word) => word.length > 2 && name.startsWith(word))));
  if (CALENDAR.some((names) => areDisjoint(...named(names)))) return true;
  if (values.every((value) => value.match(CLOCK) || /^\d+$/.test(value)) && areDisjoint(...values.map(minutesIn))) return true;
  const [one, other] = values.map((value) => value.replace(CLOCK, "").replace(/(?<=\d)[a-z]{2}\b/g, ""));
  return !hasMore(one, other) && !hasMore(other, one) && differInNumbers(...[one, other].map((value) => numbersIn(value).sort((a, b) => a - b)));
}

function differInNumbers(ours, theirs) {
  const [short, long] = shorterFirst(ours, theirs);
  let at = 0;
  return !short.every((number) => (at = long.indexOf(number, at) + 1));
}

function hasMore(one, other) {
  const isForm = ([short, long]) => short === long || (short.length >= 2 && long.startsWith(short.slice(0, Math.max(4, short.length - 2))));
  return !wordsIn(one).every((word) => wordsIn(other).some((its) => isForm(shorterFirst(word, its))));
}

function minutesIn(value) {
  const clocks = [...value.matchAll(CLOCK)].map((clock) => [Number(clock[1] ?? clock[4]), Number(clock[2] ?? clock[5] ?? 0), clock[3]]);
  const given = clocks.flatMap(([hour, minute, half]) => (half ? [half === "p"] : hour > 12 ? [true] : [false, true]).map((late) => ((hour % 12) + 12 * late) * 60 + minute));
  return [...given, ...numbersIn(value.replace(CLOCK, "")).flatMap((hour) => [0, 12].map((half) => ((Math.trunc(hour) % 12) + half) * 60))];
}

// Returns the sighting or briefing that shows that a claim was not so, or null.
function disproof(view, claim) {
  const test = testOf(view, claim);
  return test && (test.basis === "gone" || conflict(view, claim.fact, test.fact)) ? test.event : null;
}

function testOf(view, claim) {
  const { key, aspect } = claim.fact;
  const last = known(view.before(claim.event), key);
  if (last?.basis === "seen" && !view.chain.length) return last;
  const briefings = (view.log.told.get(key) ?? []).filter((event) => event.speech.speaker === null);
  const timeline = [...(view.log.seen.get(key) ?? []), ...briefings].sort((a, b) => a.number - b.number);
  const next = view.forward(timeline, claim.event).find((event) => known(view.until(event), key)?.event === event);
  const following = next && known(view.until(next), key);
  const scan = aspect === "location" && (next ? view.before(next) : view).absence(claim);
  if (scan) return { fact: claim.fact, event: scan, basis: "gone" };
  if (following && !isChange(following, last)) return following;
  return last && !mayBeNews(view, claim, last) ? last : null;
}

// The last that a view has from sight or from the host.
function known(view, key) {
  const seen = view.sighting(key);
  for (const event of view.backward(view.log.told.get(key), seen?.event)) {
    const fact = event.speech.speaker === null && view.claimed(event, key);
    if (fact) return { fact, event, basis: "told" };
  }
  return seen;
}

function isChange({ fact, event, basis }, old) {
  if ((basis === "seen" && !event.facts.includes(fact)) || old?.fact.holder === fact.holder) return false;
  return (basis === "seen" && fact.aspect === "location") || Boolean(old && !old.fact.holder?.startsWith("not "));
}

function mayBeNews(view, { fact, event }, last) {
  if (view.until(event).ground(fact.thing, fact.aspect)?.event === event) return true;
  if (!view.chain.length || !(fact.aspect === "location" || last.fact.visible)) return false;
  const lapses = view.log.lapses.get(view.log.folded.get(view.chain.at(-1)));
  return !view.before(event).backward(lapses, last.event).next().done;
}
