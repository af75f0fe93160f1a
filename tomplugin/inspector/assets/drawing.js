// Draws two belief graphs with Cytoscape.js, each node at the same spot in both.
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

  place(beliefs) {
    const links = new Map(beliefs.map((one) => [Log.key(one.fact.thing, one.fact.holder), one]));
    const shape = [...links.keys()].sort();
    if (shape.join() !== this.shape) {
      const elements = this.elements(shape.map((key) => links.get(key)), new Map());
      const graph = cytoscape({ headless: true, elements });
      // Things stand on the left, then what holds them, then places.
      const roots = graph.elements().components().map((part) => (part.leaves().length ? part.leaves() : part.nodes()[0]));
      const options = { name: "breadthfirst", direction: "leftward", avoidOverlap: false, spacingFactor: 1 };
      const boundingBox = { x1: 0, y1: 0, w: 1000, h: 1000 };
      graph.layout({ ...options, boundingBox, roots: graph.collection(roots.flatMap((one) => one.toArray())) }).run();
      const columns = [...Map.groupBy(graph.nodes().toArray(), (node) => Math.round(node.position("x"))).values()];
      columns.sort((a, b) => a[0].position("x") - b[0].position("x"));
      const height = 34 * Math.max(6, ...columns.map((column) => column.length));
      // The layout settles the columns and their order. Even spacing keeps the labels apart.
      columns.forEach((column, across) => {
        column.sort((a, b) => a.position("y") - b.position("y"));
        column.forEach((node, down) => node.position({ x: 220 * across, y: (height * (down + 0.5)) / column.length }));
      });
      for (const one of this.graphs) one.container().style.height = `${Math.min(height + 40, 720)}px`;
      this.shape = shape.join();
      this.positions = new Map(graph.nodes().map((node) => [node.id(), { ...node.position() }]));
      graph.destroy();
    }
    return this.positions;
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
