// The page's controls and panels. Text from the log only ever becomes text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const log = new Log(data);
const people = [...log.folded.keys()];
const base = data.viewer === null ? [] : [data.viewer];
const state = { step: log.lines.length - 1, chain: people.filter((one) => one !== data.viewer).slice(0, 1) };
const [GRID_LINES, MOST_BELIEFS, MOST_LINES] = [50, 200, 200];
const MARKS = { open: "●", secret: "◐", missed: "○", addressed: "✉" };
const MEANINGS = { open: "perceived", secret: "in secret", missed: "missed, unnoticed", addressed: "addressed while away" };
const BASES = { seen: "seen", told: "told", said: "said it", label: "on a label" };

const byId = (id) => document.getElementById(id);
const drawing = new Drawing([byId("belief-graph"), byId("truth-graph")], new Set(log.folded.values()), explain);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function link(text, id, onclick) {
  return make("button", { type: "button", className: "link", id, onclick }, text);
}

function clipped(text, most = 2000) {
  return text.length > most ? `${text.slice(0, most)}… (${text.length - most} more characters)` : text;
}

function titled(chain) {
  if (!chain.length) return "Reality";
  return `What ${chain.join(" thinks ")} believes`;
}

function viewOf(side) {
  return new View(log, side ? base : [...base, ...state.chain], state.step);
}

function showChain() {
  const selects = [...state.chain, ""].map((chosen, depth) => {
    const previous = [...base, ...state.chain][base.length + depth - 1];
    const options = people.filter((one) => one !== previous).map((one) => make("option", { value: one }, one));
    const onchange = ({ target }) => {
      const chain = [...state.chain.slice(0, depth), ...(target.value ? [target.value, ...state.chain.slice(depth + 1)] : [])];
      update({ chain: chain.filter((one, n) => one !== chain[n - 1]) });
    };
    const nobody = make("option", { value: "" }, chosen ? "(remove)" : "(add someone)");
    const select = make("select", { id: `chain-${depth}`, ariaLabel: `Person ${depth + 1} of the chain`, onchange }, nobody, ...options);
    select.value = chosen;
    return select;
  });
  byId("chain").replaceChildren(...[...base, ...selects].flatMap((part, n) => (n ? [" › ", part] : [part])));
}

function showBeliefs() {
  const [view, truth] = [viewOf(0), viewOf(1)];
  const sides = [view, truth].map((one) => one.beliefs().filter(({ fact }) => fact.holder !== "here"));
  for (const belief of sides[0]) belief.actual = View.contradiction(belief, truth);
  for (const beliefs of sides) beliefs.sort((a, b) => !a.actual - !b.actual || b.event.number - a.event.number);
  drawing.draw(sides);
  const wrong = sides[0].filter((belief) => belief.actual).length;
  const cut = sides[0].length > Drawing.MOST_EDGES ? `; the latest ${Drawing.MOST_EDGES} are drawn` : "";
  byId("belief-title").textContent = titled(view.chain);
  byId("truth-title").textContent = titled(truth.chain);
  byId("count").textContent = `${sides[0].length} held, ${wrong} false${cut}`;
  const wanted = byId("filter").value.toLowerCase();
  const listed = sides[0].filter(({ fact }) => `${fact.thing} ${fact.aspect} ${fact.holder}`.includes(wanted));
  byId("beliefs").replaceChildren(...listed.slice(0, MOST_BELIEFS).map((belief, number) => {
    const { subject, attribute, value } = belief.fact;
    const cells = [
      link(`${subject}, ${attribute}`, `belief-${number}`, () => explain(0, belief)),
      clipped(value, 200),
      BASES[belief.basis],
      belief.actual ? `✗ ${clipped(belief.actual, 200)}` : "",
    ];
    return make("tr", { className: belief.actual ? "false" : "" }, ...cells.map((cell) => make("td", {}, cell)));
  }));
}

function explain(side, belief) {
  const event = viewOf(side).evidence(belief);
  const { subject, attribute, value } = belief.fact;
  const words = event.speech && !event.speech.reported ? `${event.speech.speaker}: ${event.text}` : event.text;
  byId("evidence").replaceChildren(
    make("strong", {}, `${subject}, ${attribute}: ${clipped(value, 200)}`),
    make("blockquote", {}, clipped(words) || "This was in sight."),
    link(`Go to line ${event.step + 1}`, "to-evidence", () => update({ step: event.step })),
  );
}

// For each line, everyone whom it has reached by now, late readers included.
function reachedBy(person) {
  const view = new View(log, [...base, person], state.step);
  const lines = new Set();
  log.lines.forEach((line, step) => step <= state.step && line.audience.reaches(view.chain) && lines.add(step));
  for (const event of log.events) {
    if (event.speech && event.unless >= 0 && view.reaches(event)) lines.add(log.events[event.unless].step);
  }
  return lines;
}

function showGrid() {
  const first = Math.max(0, state.step - (state.step % GRID_LINES));
  byId("grid").replaceChildren(...log.lines.slice(first, first + GRID_LINES).map(({ text, audience }, offset) => {
    const step = first + offset;
    const cells = people.map((person) => {
      const part = Object.keys(MARKS).find((name) => audience[name].has(person));
      const title = `${person}: ${MEANINGS[part] ?? "did not perceive"}`;
      return make("td", { className: `mark ${part ?? ""}`, title, ariaLabel: title }, MARKS[part] ?? "");
    });
    const className = step === state.step ? "now" : step > state.step ? "later" : "";
    const line = make("th", { scope: "row" }, link(clipped(text, 300), `line-${step}`, () => update({ step })));
    return make("tr", { className }, make("td", { className: "number" }, String(step + 1)), line, ...cells);
  }));
  const [frame, row] = [byId("grid-frame"), byId("grid").querySelector(".now")];
  if (row) frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
}

function showGate() {
  const agent = state.chain[0] ?? data.viewer;
  byId("gate").hidden = agent === null;
  if (agent === null) return;
  const reached = reachedBy(agent);
  const steps = Array.from({ length: state.step + 1 }, (_, step) => step);
  for (const [id, word] of [["given", "Given to"], ["withheld", "Withheld from"]]) {
    const own = steps.filter((step) => reached.has(step) === (id === "given"));
    const cut = own.length > MOST_LINES ? `, the last ${MOST_LINES} shown` : "";
    byId(`${id}-title`).textContent = `${word} ${agent} (${own.length}${cut})`;
    byId(id).replaceChildren(...own.slice(-MOST_LINES).map((step) => make("li", { value: step + 1 }, clipped(log.lines[step].text))));
    byId(id).scrollTop = byId(id).scrollHeight;
  }
  const turn = data.turns?.findLast((one) => one.agent === agent && one.step <= state.step);
  byId("turn").hidden = !turn;
  if (!turn) return;
  byId("turn-title").textContent = `The prompt behind ${agent}'s reply on line ${turn.step + 1} (${turn.prompt.length} messages)`;
  const parts = turn.prompt.slice(-MOST_LINES).map((number) => data.parts[number]);
  byId("prompt").replaceChildren(...parts.flatMap(([role, text]) => [make("dt", {}, role), make("dd", {}, clipped(text))]));
}

function update(change) {
  const focused = document.activeElement?.id;
  Object.assign(state, change);
  byId("time").value = state.step;
  byId("moment").textContent = `Line ${state.step + 1} of ${log.lines.length}`;
  byId("line").textContent = clipped(log.lines[state.step]?.text ?? "Nothing has been perceived.", 300);
  byId("evidence").replaceChildren("Choose a belief, here or in a graph, to see its evidence.");
  for (const show of [showChain, showBeliefs, showGrid, showGate]) show();
  if (focused) (byId(focused) ?? byId("time")).focus({ preventScroll: true });
}

function find(event) {
  event.preventDefault();
  const wanted = byId("words").value.toLowerCase();
  const steps = log.lines.flatMap((line, step) => (line.text.toLowerCase().includes(wanted) ? [step] : []));
  byId("found").textContent = `${steps.length} found`;
  if (steps.length) update({ step: steps.find((step) => step > state.step) ?? steps[0] });
}

let pending = 0;
byId("time").max = Math.max(0, log.lines.length - 1);
byId("time").disabled = !log.lines.length;
byId("time").oninput = () => {
  cancelAnimationFrame(pending);
  pending = requestAnimationFrame(() => update({ step: Number(byId("time").value) }));
};
byId("find").onsubmit = find;
byId("filter").oninput = showBeliefs;
addEventListener("resize", showBeliefs);
byId("people").append(...people.map((person) => make("th", { scope: "col", className: "person" }, make("span", {}, person))));
document.body.classList.toggle("crowded", people.length > 8);
byId("legend").textContent = Object.keys(MARKS).map((part) => `${MARKS[part]} ${MEANINGS[part]}`).join("    ");
if (data.viewer !== null) {
  byId("scope").textContent = `Only what ${data.viewer} perceived is in this page.`;
  byId("actual-title").textContent = `${data.viewer} has`;
}
update({});
