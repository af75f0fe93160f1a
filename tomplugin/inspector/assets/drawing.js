// Draws two belief graphs with Cytoscape.js. Dagre lays them out, each node at one spot in both.
"use strict";

class Drawing {
  static MOST_EDGES = 60;

  constructor(containers, people, onChoose) {
    const colour = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();
    const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name), color: colour(name) });
    const style = [
      { selector: "node", style: {
        label: "data(label)", shape: "round-rectangle", width: "data(width)", height: 26, "font-size": 13,
        "text-valign": "center", color: colour("--ink"), "background-color": colour("--wash"),
        "border-width": 1, "border-color": colour("--rule"),
      } },
      { selector: "node.person", style: { "background-color": colour("--tint"), "border-color": colour("--accent") } },
      { selector: "edge", style: {
        label: "data(label)", width: 1.5, "font-size": 11, "curve-style": "bezier", "target-arrow-shape": "triangle",
        "source-endpoint": "50% 0", "target-endpoint": "-50% 0",
        "text-background-color": colour("--paper"), "text-background-opacity": 1, "text-background-padding": 2,
        ...line("--faint"),
      } },
      { selector: "edge.false", style: { width: 3, "line-style": "dashed", "font-weight": "bold", ...line("--wrong") } },
    ];
    this.people = people;
    this.graphs = containers.map((container, side) => {
      const graph = cytoscape({ container, style, maxZoom: 1.25, userZoomingEnabled: false });
      graph.on("tap", "edge", (event) => onChoose(side, event.target.scratch("belief")));
      return graph;
    });
  }

  // `sides` holds each graph's beliefs, the most telling first.
  draw(sides) {
    const shown = sides.map((beliefs) => beliefs.slice(0, Drawing.MOST_EDGES));
    const positions = this.place(shown.flat());
    this.graphs.forEach((graph, side) => {
      graph.elements().remove();
      graph.add(this.elements(shown[side], positions));
      graph.resize();
    });
    const spots = [...positions.values()];
    const [xs, ys] = [spots.map((spot) => spot.x), spots.map((spot) => spot.y)];
    const box = { x1: Math.min(...xs) - 60, x2: Math.max(...xs) + 60, y1: Math.min(...ys) - 20, y2: Math.max(...ys) + 20 };
    if (spots.length) this.graphs.forEach((graph) => graph.fit(box, 8));
  }

  // Things stand on the left, then what holds them, then places.
  place(beliefs) {
    const links = new Map(beliefs.map((one) => [Log.key(one.fact.thing, one.fact.holder), one]));
    const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 8, edgesep: 4, ranksep: 110 });
    for (const { data } of this.elements([...links.keys()].sort().map((key) => links.get(key)), new Map())) {
      if (data.source) graph.setEdge(data.source, data.target, {});
      else graph.setNode(data.id, { width: data.width, height: 26 });
    }
    if (links.size) dagre.layout(graph);
    const height = Math.min(Math.max(graph.graph().height ?? 0, 180) + 40, 720);
    for (const one of this.graphs) one.container().style.height = `${height}px`;
    return new Map(graph.nodes().map((id) => [id, { x: graph.node(id).x, y: graph.node(id).y }]));
  }

  elements(beliefs, positions) {
    const nodes = new Map();
    const short = (text) => (text.length > 26 ? `${text.slice(0, 25)}…` : text);
    const node = (key, name) => {
      const [id, label] = [`n${key}`, short(name)];
      const data = { id, label, width: 18 + 7.5 * label.length };
      nodes.set(id, { data, classes: this.people.has(key) ? "person" : "", position: { x: 0, y: 0, ...positions.get(id) } });
      return id;
    };
    const edges = beliefs.map((belief, number) => {
      const { thing, subject, holder, value, aspect, attribute } = belief.fact;
      const label = `${belief.actual ? "✗ " : ""}${aspect === "location" ? "in" : short(attribute)}`;
      const data = { id: `e${number}`, source: node(thing, subject), target: node(holder, value), label };
      return { data, classes: belief.actual ? "false" : "", scratch: { belief } };
    });
    return [...nodes.values(), ...edges];
  }
}
