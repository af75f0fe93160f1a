// Draws two belief graphs as SVG. Dagre lays them out as one, so each node has one spot in both,
// and each label has room of its own.
"use strict";

class Drawing {
  static MOST_EDGES = 40;
  // A graph that would need smaller letters to fit is scrolled instead.
  static SMALLEST = 12 / 13;

  constructor(frames, people, onChoose) {
    Object.assign(this, { frames, people, onChoose, zoom: null, size: { width: 0, height: 0 } });
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = "bold 13px system-ui, sans-serif";
  }

  static shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  // `sides` holds each graph's beliefs, the most telling first.
  draw(sides) {
    const shown = sides.map((beliefs) => beliefs.slice(0, Drawing.MOST_EDGES));
    const layout = this.layout(shown.flat());
    this.size = shown.flat().length ? layout.graph() : { width: 0, height: 0 };
    shown.forEach((beliefs, side) => {
      const nodes = new Set(beliefs.flatMap(({ fact }) => [fact.thing, fact.holder]));
      const picture = Drawing.shape(
        "svg",
        { viewBox: `0 0 ${this.size.width} ${this.size.height}` },
        ...beliefs.map((belief) => this.edge(layout, belief, side)).reverse(),
        ...[...nodes].map((key) => this.box(layout.node(`n${key}`), this.people.has(key) ? "node person" : "node")),
      );
      this.frames[side].replaceChildren(beliefs.length ? picture : make("p", { className: "faint" }, "Nothing to draw."));
    });
    this.scale(this.zoom);
    this.reveal(shown[0].length ? layout.edge(...Drawing.ends(shown[0][0])) : { x: 0, y: 0 });
  }

  // Sets the zoom, or with null fits the frame as far as the letters stay readable.
  scale(zoom) {
    const fit = Math.min(1.15, Math.max(Drawing.SMALLEST, (this.frames[0].clientWidth - 1) / this.size.width));
    this.zoom = zoom && Math.min(3, Math.max(0.25, zoom));
    this.factor = this.zoom ?? fit;
    for (const frame of this.frames) {
      frame.querySelector("svg")?.setAttribute("width", this.size.width * this.factor);
      frame.nextElementSibling.hidden = frame.scrollWidth <= frame.clientWidth && frame.scrollHeight <= frame.clientHeight;
    }
  }

  reveal({ x, y }) {
    for (const frame of this.frames) {
      frame.scrollTo(x * this.factor - frame.clientWidth / 2, y * this.factor - frame.clientHeight / 2);
    }
  }

  static ends({ fact }) {
    return [`n${fact.thing}`, `n${fact.holder}`, `e${fact.aspect}`];
  }

  measured(text, padding, height, mark = "") {
    const letters = [...text];
    const label = letters.length > 24 ? `${letters.slice(0, 23).join("")}…` : text;
    return { text, label, height, width: this.ruler.measureText(mark + label).width + padding };
  }

  // Things stand on the left, then what holds them, then places.
  layout(beliefs) {
    const graph = new dagre.graphlib.Graph({ multigraph: true });
    graph.setGraph({ rankdir: "LR", nodesep: 8, edgesep: 8, ranksep: this.frames[0].clientWidth < 420 ? 22 : 40, marginx: 6, marginy: 6 });
    const order = (belief) => Drawing.ends(belief).join("\n");
    for (const belief of beliefs.toSorted((a, b) => order(a).localeCompare(order(b)))) {
      const [[source, target, name], { subject, value, aspect, attribute }] = [Drawing.ends(belief), belief.fact];
      graph.setNode(source, this.measured(subject, 12, 26));
      graph.setNode(target, this.measured(value, 12, 26));
      const label = this.measured(aspect === "location" ? "in" : attribute, 4, 18, "✗ ");
      graph.setEdge(source, target, { ...label, labelpos: "c" }, name);
    }
    if (beliefs.length) dagre.layout(graph);
    return graph;
  }

  box({ x, y, width, height, text, label }, kind, mark = "") {
    const { shape } = Drawing;
    const rect = shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5 });
    return shape("g", { class: kind }, shape("title", {}, text), rect, shape("text", { x, y }, `${mark}\u2068${label}\u2069`));
  }

  edge(layout, belief, side) {
    const { shape } = Drawing;
    const [source, target, name] = Drawing.ends(belief);
    const [placed, from, to] = [layout.edge(source, target, name), layout.node(source), layout.node(target)];
    const points = [...placed.points];
    if (from.x < to.x) {
      // From side to side, and level through the label, so that no line cuts a neighbour's corner.
      points.splice(0, 1, { x: from.x + from.width / 2, y: from.y });
      points.splice(-1, 1, { x: to.x - to.width / 2, y: to.y });
      const middle = points.findIndex(({ x }) => Math.abs(x - placed.x) < 1);
      if (middle > 0) points.splice(middle, 1, ...[-0.5, 0.5].map((half) => ({ x: placed.x + half * placed.width, y: placed.y })));
    }
    const [before, tip] = points.slice(-2);
    const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
    const kind = kindOf(belief);
    const edge = shape(
      "g",
      { class: `edge ${kind}` },
      shape("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
      shape("path", { d: "M0 0 L-8 -4 L-8 4 Z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }),
      this.box(placed, "label", kind ? `${SIGNS[kind]} ` : ""),
    );
    edge.onclick = () => this.onChoose(side, belief);
    return edge;
  }
}
