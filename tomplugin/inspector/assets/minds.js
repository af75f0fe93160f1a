// The panels about beliefs: the graphs and their table, the evidence and the claims.
"use strict";

const SIGNS = { false: "✗", stale: "✗", differs: "≠", doubtful: "?" };
const BASES = { seen: "seen", told: "told", said: "said it", label: "on a label", reported: "reported" };

function kindOf({ mistake, doubt }) {
  return mistake?.kind ?? (doubt ? "doubtful" : "");
}

function badge(kind, words = kind) {
  return make("span", { className: `badge ${kind}` }, `${SIGNS[kind]} ${words}`);
}

function titled(chain) {
  return chain.length ? ["What ", joined(chain, " thinks "), " believes"] : "Reality";
}

function currentStandard() {
  return new Standard(log, state.against === null ? base : [...base, state.against], state.step, state.against === null);
}

// Whose value a standard's is: "really", "latest word" or a person's.
function attribution(standard, { event }) {
  if (standard.view.chain.length) return isolated`${standard.view.chain.at(-1)} has`;
  return event.speech?.speaker ? "latest word" : "really";
}

function topicOf({ subject, attribute }) {
  return isolated`${subject} · ${attribute}`;
}

function lineLink(event, id) {
  return link(`line ${event.row + 1}`, id, () => showLine(event.row));
}

function quoted(label, event, id) {
  const words = event.wording ? tagged(event.wording, 200) : "This was in sight.";
  return make("div", { className: "quote" }, `${label} `, lineLink(event, id), ": ", words);
}

// The lines that show why a belief is wrong or doubtful.
function reasons({ mistake, doubt }, id) {
  return [
    mistake ? quoted(mistake.missed ? "Missed" : "Against", mistake.source, `${id}-missed`) : [],
    doubt ? quoted("May have changed on", doubt, `${id}-doubt`) : [],
  ];
}

function showBeliefs() {
  const [view, standard] = [currentView(), currentStandard()];
  const sides = [judged(view, standard), standard.beliefs()];
  const disputed = new Set(sides[0].filter(kindOf).map(({ fact }) => fact.key));
  const calm = ({ fact }) => !disputed.has(fact.key);
  const wanted = state.filter.trim().toLowerCase();
  const fits = ({ fact }) => `${fact.subject} ${fact.attribute} ${fact.value}`.toLowerCase().includes(wanted);
  const listed = sides.map((beliefs) => beliefs.filter(fits).sort((a, b) => calm(a) - calm(b) || b.event.number - a.event.number));
  const drawn = [listed[0].filter((belief) => !belief.since || belief.mistake), listed[1]];
  drawing.draw(drawn);
  const hasWord = sides[1].some(({ event }) => event.speech?.speaker);
  const hasSight = sides[1].some(({ event }) => !event.speech?.speaker);
  const truth = hasWord ? `${hasSight ? "Reality, or else the" : "The"} latest word` : "Reality";
  fill("belief-title", titled(view.chain));
  fill("truth-title", standard.view.chain.length ? titled(standard.view.chain) : truth);
  const most = Math.max(...drawn.map((beliefs) => beliefs.length));
  fill("drawn", most > Drawing.MOST_EDGES ? `${Drawing.MOST_EDGES} of ${most} are drawn. Filter to draw others.` : []);
  const counted = (word, test) => (sides[0].some(test) ? [`${sides[0].filter(test).length} ${word}`] : []);
  const counts = [
    `${sides[0].filter((belief) => !belief.isOwnWord).length} held`,
    ...counted("only said", (belief) => belief.isOwnWord),
    ...["false", "stale", "differs"].flatMap((kind) => counted(kind.replace("differs", "different"), (one) => one.mistake?.kind === kind)),
    ...counted("doubtful", (belief) => belief.doubt),
  ];
  fill("count", counts.join(", "));
  fill("beliefs-none", listed[0].length ? [] : wanted ? isolated`No belief matches “${state.filter}”.` : "No beliefs at this line.");
  paged("beliefs", listed[0], (belief, n) => {
    const { fact, mistake, doubt, since } = belief;
    const notes = [
      mistake && [badge(mistake.kind), " ", attribution(standard, mistake.actual), ": ", clipped(mistake.actual.fact.value, 80)],
      doubt && badge("doubtful"),
      since && ["has since said ", clipped(since.fact.value ?? "otherwise", 80)],
    ];
    const cells = [
      link(topicOf(fact), `belief-${n}`, () => explain(0, belief)),
      clipped(fact.value, 80),
      belief.isOwnWord ? "only said" : BASES[belief.basis],
      notes.filter(Boolean).map((note) => make("div", {}, note)),
    ];
    return make("tr", { className: `${kindOf(belief)} ${belief.isOwnWord ? "own" : ""}` }, cells.map((cell) => make("td", {}, cell)));
  }, 100);
}

function explain(side, belief) {
  const view = side ? currentStandard().view : currentView();
  const title = make("strong", {}, topicOf(belief.fact), ": ", clipped(belief.fact.value));
  openEvidence(title, quoted("From", view.evidence(belief), "to-evidence"), reasons(belief, "evidence"));
}

function showClaims() {
  const view = currentView();
  const claims = claimsIn(view).reverse();
  byId("claims-panel").hidden = !claims.length;
  fill("claims-title", view.chain.length ? ["Claims heard by ", joined(view.chain, " › ")] : "Claims", ` (${claims.length})`);
  paged("claims", claims, (claim, n) => {
    const { fact, event, speaker } = claim;
    const [against, others] = [disproof(view, claim), new Set(claim.contradicts.map((one) => one.speaker))];
    const notes = [
      view.chain.length && view.ground(fact.thing, fact.aspect)?.event === event && "believed",
      speaker === view.chain.at(-1) && "their own word",
      view.chain.length && speaker !== view.chain.at(-1) && !view.heeds(speaker) && "not taken on trust",
      others.delete(speaker) && "contradicts their own earlier claim",
      others.size && ["contradicts ", joined([...others], ", ")],
      against && make("span", { className: "false" }, "proved false by ", lineLink(against, `claim-${n}-against`)),
    ];
    const cells = [
      [make("bdi", {}, speaker), ", ", lineLink(event, `claim-${n}`)],
      [topicOf(fact), ": ", clipped(fact.value, 80)],
      notes.filter(Boolean).map((note) => make("div", {}, note)),
    ];
    return make("tr", {}, cells.map((cell) => make("td", {}, cell)));
  }, 50);
}
