// The paths as a layered graph: phrases on the left, categories between, topics on the right.
//
// Paths to one topic merge where they agree, so each topic is the root of a tree, and a tree can be
// drawn without crossings: each path gets a row, and a category spans the rows that pass through it.
// Lines cross only beside the phrases, which topics share. A CSS grid places the boxes, and the
// lines are drawn from where they landed.

import { el } from "./dom.js";
import { percent } from "./format.js";

const SVG = "http://www.w3.org/2000/svg";
const MOST_LAYERS = 4;
const THINNEST = 1.5;
const THICKEST = 13;

let resizing = null;

export function drawGraph(frame, paths) {
  const { nodes, edges, columns } = layOut(paths);
  const lines = document.createElementNS(SVG, "svg");
  const grid = el("div.graph", {}, lines, ...nodes.map((node) => (node.box = box(node, columns))));
  grid.style.gridTemplateColumns = `fit-content(25%) repeat(${columns - 1}, minmax(min-content, auto))`;
  for (const edge of edges) {
    edge.line = lines.appendChild(document.createElementNS(SVG, "path"));
    edge.line.classList.add(edge.topic.colour);
  }
  const widest = Math.max(...edges.map(({ share }) => share));
  for (const { line, share } of edges) {
    line.setAttribute("stroke-width", THINNEST + ((THICKEST - THINNEST) * share) / widest);
  }
  for (const node of nodes) {
    node.box.addEventListener("pointerenter", () => highlight(nodes, edges, node.paths));
    node.box.addEventListener("pointerleave", () => highlight(nodes, edges, paths));
  }
  frame.replaceChildren(grid);
  resizing?.disconnect();
  resizing = new ResizeObserver(() => {
    measure(nodes, grid);
    traceLines(nodes, edges);
  });
  resizing.observe(grid);
}

/** A long path keeps its two ends, and one step stands for its middle. */
function shortened(names) {
  const steps = names.map((name) => ({ label: name, title: name, kind: "category" }));
  if (steps.length <= MOST_LAYERS) return steps;
  const middle = names.slice(MOST_LAYERS - 2, -1);
  const gap = { label: `${middle.length} more`, title: middle.join(" › "), kind: "gap" };
  return [...steps.slice(0, MOST_LAYERS - 2), gap, steps.at(-1)];
}

/** `depth` counts columns from the right. `entering` are the paths that start at a node. */
function growTrees(paths) {
  const forest = { children: new Map(), depth: -1 };
  for (const path of paths) {
    const { topic } = path;
    const root = { label: topic.name, title: topic.name, kind: "topic" };
    let node = forest;
    for (const step of [root, ...shortened(path.steps).reverse()]) {
      if (!node.children.has(step.title)) {
        const empty = { children: new Map(), paths: [], entering: [] };
        node.children.set(step.title, { ...step, ...empty, topic, depth: node.depth + 1 });
      }
      node = node.children.get(step.title);
      node.paths.push(path);
    }
    node.entering.push(path);
  }
  return [...forest.children.values()];
}

function layOut(paths) {
  const nodes = [];
  const edges = [];
  const phrases = new Map();
  let row = 1;

  const connect = (from, to, through, lane) => {
    const share = through.reduce((sum, path) => sum + path.share, 0);
    edges.push({ from, to, share, paths: through, topic: to.topic, lane });
  };
  const enter = (path, node) => {
    const { text, article, topic, share } = path;
    const title = article ? `Article: ${article}` : text;
    if (!phrases.has(text)) phrases.set(text, { label: text, title, article, paths: [], share: -1 });
    const phrase = phrases.get(text);
    phrase.paths.push(path);
    if (share > phrase.share) Object.assign(phrase, { share, topic, first: row, end: row + 1 });
    // An empty cell of the path's own row, which its line follows past the deeper columns.
    const lane = { kind: "lane", paths: [path], topic, first: row, end: ++row };
    nodes.push(lane);
    connect(phrase, node, [path], lane);
  };
  const place = (node) => {
    node.first = row;
    for (const child of node.children.values()) {
      place(child);
      connect(child, node, child.paths);
    }
    for (const path of node.entering) enter(path, node);
    node.end = row;
    nodes.push(node);
  };
  growTrees(paths).forEach(place);

  for (const phrase of phrases.values()) nodes.push(Object.assign(phrase, { kind: "phrase" }));
  return { nodes, edges, columns: Math.max(0, ...nodes.map(({ depth }) => depth ?? 0)) + 2 };
}

function box(node, columns) {
  const label = el(node.article ? "bdi.entity" : "bdi", {}, node.label);
  const score = node.kind === "topic" && el("span.value", {}, percent(node.topic.score));
  const element = el(`div.node.is-${node.kind}.${node.topic.colour}`, {}, label, score);
  element.title = node.title ?? "";
  element.style.gridRow = `${node.first} / ${node.end}`;
  element.style.gridColumn = node.depth === undefined ? 1 : columns - node.depth;
  return element;
}

const left = ({ area }) => area.left;
const right = ({ area }) => area.right;
const middle = ({ area }) => area.top + area.height / 2;

function measure(nodes, grid) {
  const origin = grid.getBoundingClientRect();
  for (const node of nodes) {
    const { x, y, width, height } = node.box.getBoundingClientRect();
    node.area = new DOMRect(x - origin.x, y - origin.y, width, height);
  }
}

/** Lines bend only in the gaps between columns, so none runs behind a box. */
function traceLines(nodes, edges) {
  const column = (depth) => nodes.filter((node) => node.depth === depth && node.kind !== "lane");
  const endOf = (depth) => Math.max(...column(depth).map(right));
  const deepest = Math.max(...nodes.map(({ depth }) => depth ?? 0));
  const bend = (x1, y1, x2, y2) => `H${x1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
  for (const { from, to, lane, line } of edges) {
    const parts = [`M${right(from)},${middle(from)}`];
    let y = middle(from);
    if (lane && to.depth < deepest) {
      parts.push(bend(right(from), y, left(column(deepest)[0]), (y = middle(lane))));
    }
    const start = to.depth < deepest ? endOf(to.depth + 1) : right(from);
    line.setAttribute("d", [...parts, bend(start, y, left(to), middle(to))].join(" "));
  }
}

function highlight(nodes, edges, chosen) {
  for (const { paths, box, line } of [...nodes, ...edges]) {
    (box ?? line).classList.toggle("faded", !paths.some((path) => chosen.includes(path)));
  }
}
