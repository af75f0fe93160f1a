// Builds the page's elements. Text from the log only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity));
  return element;
}

function fill(id, ...children) {
  byId(id).replaceChildren(...children.flat(Infinity));
}

function link(content, id, onclick) {
  return make("button", { type: "button", className: "link", id, onclick }, content);
}

// A template tag. Each value is isolated, so a right-to-left name cannot reorder its neighbours.
function isolated(strings, ...values) {
  return strings.flatMap((text, n) => (n < values.length ? [text, make("bdi", {}, values[n])] : [text]));
}

function joined(parts, between) {
  return parts.flatMap((part, n) => [n ? between : "", make("bdi", {}, part)]);
}

// Returns the start of a long text, with a button that shows the rest.
function clipped(text, most = 300) {
  if (text.length <= most) return make("bdi", {}, text);
  const start = make("bdi", {}, `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}… `);
  const more = link(`Show all ${text.length} characters`, "", () => {
    Object.assign(start, { textContent: text, tabIndex: -1 }).focus({ preventScroll: true });
    more.remove();
  });
  more.classList.add("more");
  return [start, more];
}

function spoken({ speaker, words }, most) {
  const name = speaker === null ? [] : [make("bdi", { className: "speaker" }, speaker), ": "];
  return make("span", { className: "words" }, name, clipped(words, most));
}

// A line exactly as a prompt has it.
function verbatim(wording) {
  const notes = wording.heading.split(/([\[\]]|[,:] )/).map((part, n) => (n % 2 || !part.trim() ? part : make("bdi", {}, part)));
  return [make("span", { className: "heading" }, notes), spoken(wording, 2000)];
}

// A line with its time, channel and privacy in short.
function tagged(wording, most) {
  const tags = wording.tags.map((tag) => [make("bdi", { className: "tag", title: wording.heading }, tag), " "]);
  return [tags, spoken(wording, most)];
}

// Lists the first items, or the last. The button `${id}-more` adds as many again.
function paged(id, items, render, size, { fromEnd = false } = {}) {
  const [list, button] = [byId(id), byId(`${id}-more`)];
  let count = 0;
  button.onclick = () => {
    const [left, added] = [items.length - count, Math.max(size, count)];
    const [start, end] = fromEnd ? [Math.max(0, left - added), left] : [count, count + added];
    const some = items.slice(start, end).map((item, n) => render(item, start + n));
    list[fromEnd ? "prepend" : "append"](...some.flat());
    count += some.length;
    button.hidden = count === items.length;
    button.textContent = `Show ${fromEnd ? "earlier" : "more"} (${items.length - count} not shown)`;
  };
  list.replaceChildren();
  button.onclick();
}
