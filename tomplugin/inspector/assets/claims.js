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
  if (first.aspect === "location") return !view.holders(other).has(one) && !view.holders(one).has(other);
  const sides = new Map(Object.entries(view.log.sides));
  if (first.aspect === "role" && (sides.has(one) || sides.has(other))) {
    return [...sides.values()].every((roles) => roles.includes(one) || roles.includes(other));
  }
  return one !== other;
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
