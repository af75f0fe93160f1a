// The panels about lines: who perceived each, and what the gate gives and withholds.
"use strict";

const [GRID_LINES, LISTED_LINES] = [50, 200];
const MARKS = {
  open: ["●", "perceived"],
  secret: ["◐", "perceived in secret"],
  late: ["◆", "heard later"],
  reworded: ["◇", "perceived in other words"],
  missed: ["○", "missed, unnoticed"],
  addressed: ["✉", "not perceived, but may be told"],
};

// Returns how a line reached someone by now, as one of MARKS, with the event that brought it.
function reception(row, person) {
  const line = log.lines[row];
  const view = new View(log, [...base, person], Math.max(row, state.step));
  const event = line.events.findLast((one) => view.holds(one));
  if (!event) {
    const isMissed = line.events.some((one) => one.step <= view.step && one.audience.missed.has(person) && !(one.speech && one.unless.length));
    return { mark: isMissed ? "missed" : line.audience.addressed.has(person) ? "addressed" : "" };
  }
  if (event.wording.words !== line.words) return { mark: "reworded", event };
  if (event.speech && event.unless.length && event.step > row) return { mark: "late", event };
  return { mark: event.audience.secret.has(person) ? "secret" : "open", event };
}

function showGrid() {
  const first = Math.max(0, state.row - (state.row % GRID_LINES));
  const lines = log.lines.slice(first, first + GRID_LINES);
  const used = new Set();
  fill("grid", lines.map((line, offset) => {
    const row = first + offset;
    const cells = people.map((person) => {
      const { mark, event } = reception(row, person);
      used.add(mark);
      const [sign, meaning] = MARKS[mark] ?? ["", "did not perceive"];
      const title = `\u2068${person}\u2069: ${meaning}${mark === "reworded" ? `: ${event.wording.words}` : ""}`;
      return make("td", { className: `mark ${mark}`, title, ariaLabel: title }, sign);
    });
    const number = link(String(row + 1), `line-${row}`, () => update({ step: row }));
    number.title = `Go to the moment of line ${row + 1}`;
    const reply = line.parent === null ? [] : [" ", link(`↩ line ${line.parent + 1}`, `reply-${row}`, () => showLine(line.parent))];
    const words = make("th", { scope: "row" }, make("span", { className: "number" }, number), tagged(line), reply);
    return make("tr", { className: `${row === state.row ? "now" : ""} ${row > state.step ? "later" : ""}` }, words, cells);
  }));
  fill("legend", Object.entries(MARKS).filter(([mark]) => used.has(mark)).map(([, parts]) => make("span", {}, parts.join(" "))));
  byId("pager").hidden = log.lines.length <= GRID_LINES;
  fill("page", `${first + 1} to ${first + lines.length} of ${log.lines.length}`);
  for (const [id, row] of [["earlier", first - 1], ["later", first + GRID_LINES]]) {
    byId(id).disabled = !log.lines[row];
    byId(id).onclick = () => {
      state.row = row;
      showGrid();
    };
  }
  const [frame, row] = [byId("grid-frame"), byId("grid").querySelector(".now")];
  if (row) frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
  showOverflow();
}

// Says how many of the grid's people are scrolled out of sight.
function showOverflow() {
  const [start, frame] = [byId("people").firstElementChild.getBoundingClientRect(), byId("grid-frame").getBoundingClientRect()];
  const boxes = [...byId("people").querySelectorAll(".person")].map((cell) => cell.getBoundingClientRect());
  const count = boxes.filter((box) => box.right > frame.right + 1 || box.left < start.right - 1).length;
  fill("overflow", count ? `Scroll sideways for ${count} more ${count > 1 ? "people" : "person"} ↔` : []);
}

// Shows a line in the grid, and leaves the moment as it is.
function showLine(row) {
  state.row = row;
  byId("evidence").hidden = true;
  showGrid();
  byId("grid-panel").scrollIntoView();
  byId(`line-${row}`)?.focus();
}

function showGate() {
  const agent = state.chain[0] ?? data.viewer;
  byId("gate").hidden = agent === null;
  if (agent === null) return;
  const held = new View(log, [...base, agent], state.step).lines();
  const reached = new Set(held.flatMap(({ rows }) => rows));
  const given = held.map(({ event }) => [event.row, event.wordings.get(agent) ?? event.wording]);
  const withheld = [...log.lines.slice(0, state.step + 1).entries()].filter(([row]) => !reached.has(row));
  const guess = () => (data.viewer === null || agent === data.viewer ? [] : isolated`, as far as ${data.viewer} knows`);
  for (const [id, words, lines] of [["given", "Given to ", given], ["withheld", "Withheld from ", withheld]]) {
    fill(`${id}-title`, words, make("bdi", {}, agent), guess(), ` (${lines.length})`);
    paged(id, lines, ([row, wording]) => {
      const mayBeTold = id === "withheld" && wording.audience.addressed.has(agent);
      const note = mayBeTold ? make("span", { className: "faint" }, " ✉ may be told") : [];
      return make("li", { value: row + 1 }, verbatim(wording), note);
    }, LISTED_LINES, { fromEnd: true });
    byId(id).parentElement.scrollTop = byId(id).scrollHeight;
  }
  const turn = data.turns?.findLast((one) => one.agent === agent && one.step <= state.step);
  byId("turn").hidden = !turn;
  if (!turn) return;
  fill("turn-title", isolated`The prompt behind ${agent}'s reply`, ` on line ${turn.step + 1} (${turn.prompt.length} messages)`);
  const parts = turn.prompt.map((number) => data.parts[number]);
  paged("prompt", parts, ([role, text]) => [make("dt", {}, role), make("dd", {}, clipped(text, 2000))], LISTED_LINES, { fromEnd: true });
}
