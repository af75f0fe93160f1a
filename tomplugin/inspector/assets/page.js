// The page's state and controls. The state is kept in the address, so a reload returns to it.
"use strict";

const data = JSON.parse(byId("data").textContent);
const log = new Log(data);
const people = [...log.folded.keys()];
const others = people.filter((one) => one !== data.viewer);
const base = data.viewer === null ? [] : [data.viewer];
const state = {};
const drawing = new Drawing([byId("belief-graph"), byId("truth-graph")], new Set(log.folded.values()), explain);
let opener = null;

function currentView() {
  return new View(log, [...base, ...state.chain], state.step);
}

function withoutRepeats(chain) {
  return chain.filter((one, n) => one !== (n ? chain[n - 1] : data.viewer));
}

// The chain to open on: someone who is mistaken, or else the one who believes the most.
function opening(step) {
  const wrong = mistaken(log, base, step)[0]?.people;
  if (wrong) return wrong.slice(0, 1);
  const counts = others.map((one) => new View(log, [...base, one], step).beliefs().length);
  return others.length ? [others[counts.indexOf(Math.max(...counts))]] : [];
}

// Returns the state in the address.
function addressed() {
  const given = new URLSearchParams(location.hash.slice(1));
  const line = Number(given.get("line"));
  const step = log.lines[line - 1] ? line - 1 : log.lines.length - 1;
  const chain = withoutRepeats(given.has("line") ? given.getAll("chain").filter((one) => log.folded.has(one)) : opening(step));
  const against = others.includes(given.get("against")) ? given.get("against") : null;
  return { step, chain, against, filter: given.get("filter") ?? "" };
}

function remember() {
  const kept = new URLSearchParams([["line", state.step + 1], ...state.chain.map((one) => ["chain", one])]);
  for (const name of ["against", "filter"]) if (state[name]) kept.set(name, state[name]);
  history.replaceState(null, "", `${location.href.split("#")[0]}#${kept}`);
}

function option(person) {
  return make("option", { value: person, dir: "auto" }, person);
}

function showChain() {
  const selects = [...state.chain, ""].map((chosen, depth) => {
    const previous = [...base, ...state.chain][base.length + depth - 1];
    const onchange = ({ target }) => {
      const rest = target.value ? [target.value, ...state.chain.slice(depth + 1)] : [];
      update({ chain: withoutRepeats([...state.chain.slice(0, depth), ...rest]) });
    };
    const nobody = make("option", { value: "" }, chosen ? "(remove)" : "(add someone)");
    const options = people.filter((one) => one !== previous).map(option);
    const select = make("select", { id: `chain-${depth}`, ariaLabel: `Person ${depth + 1} of the chain`, onchange }, nobody, options);
    select.value = chosen;
    return select;
  });
  fill("chain", joined([...base, ...selects], " › "));
}

function openEvidence(...content) {
  opener = document.activeElement;
  fill("evidence-text", content);
  byId("evidence").hidden = false;
  byId("evidence").focus();
}

function closeEvidence() {
  if (byId("evidence").hidden) return;
  byId("evidence").hidden = true;
  opener?.focus({ preventScroll: true });
}

function update(change) {
  const focused = document.activeElement?.id;
  const hasMoved = "step" in change && change.step !== state.step;
  Object.assign(state, change, "step" in change ? { row: change.step } : {});
  const line = log.lines[state.step];
  byId("time").value = state.step;
  for (const [id, step] of [["back", state.step - 1], ["forward", state.step + 1]]) {
    Object.assign(byId(id), { ariaDisabled: !log.lines[step], onclick: () => log.lines[step] && update({ step }) });
  }
  byId("against").value = state.against ?? "";
  byId("filter").value = state.filter;
  byId("evidence").hidden = true;
  fill("moment", `Line ${state.step + 1} of ${log.lines.length}`);
  fill("line", line ? tagged(line, 160) : "Nothing has been perceived.");
  if (hasMoved) showSummary();
  for (const show of [showChain, showBeliefs, showClaims, showGrid, showGate]) show();
  if (focused) (byId(focused) ?? byId("time")).focus({ preventScroll: true });
  remember();
}

function find(event) {
  event.preventDefault();
  const wanted = byId("words").value.toLowerCase();
  const fits = ({ tags, speaker, words }) => `${tags.join(" ")} ${speaker ?? ""}: ${words}`.toLowerCase().includes(wanted);
  const steps = log.lines.flatMap((line, step) => (fits(line) ? [step] : []));
  const step = steps.find((one) => one > state.step) ?? steps[0];
  fill("found", steps.length ? `${steps.indexOf(step) + 1} of ${steps.length} found` : "No line matches");
  if (steps.length) update({ step });
}

let pending = 0;
byId("time").max = Math.max(0, log.lines.length - 1);
byId("time").disabled = !log.lines.length;
byId("time").oninput = () => {
  cancelAnimationFrame(pending);
  pending = requestAnimationFrame(() => update({ step: Number(byId("time").value) }));
};
byId("find").onsubmit = find;
byId("filter").oninput = ({ target }) => {
  state.filter = target.value;
  showBeliefs();
  remember();
};
byId("against").append(make("option", { value: "" }, data.viewer ?? "reality or latest word"), ...others.map(option));
byId("against").onchange = ({ target }) => update({ against: target.value || null });
byId("zoom-in").onclick = () => drawing.scale(drawing.factor * 1.25);
byId("zoom-out").onclick = () => drawing.scale(drawing.factor / 1.25);
byId("zoom-reset").onclick = () => drawing.scale(null);
byId("close").onclick = closeEvidence;
byId("grid-frame").onscroll = showOverflow;
addEventListener("keydown", ({ key }) => key === "Escape" && closeEvidence());
addEventListener("hashchange", () => update(addressed()));
addEventListener("resize", () => {
  drawing.scale(drawing.zoom);
  showOverflow();
});
byId("people").append(...people.map((person) => make("th", { scope: "col", className: "person", title: person }, make("bdi", {}, person))));
document.body.classList.toggle("crowded", people.length > 8);
if (data.viewer !== null) {
  fill("scope", isolated`Only what ${data.viewer} perceived is in this page.`);
  fill("summary-title", isolated`Who is mistaken, as far as ${data.viewer} knows`);
}
update(addressed());
