// A job's topics as bars, each of which opens to show its branches and example documents.

import { bar, el, reconcile, setBar } from "./dom.js";
import { number, percent } from "./format.js";

const SNIPPET_CHARACTERS = 200; // Where the server cuts an example.

export function drawCorpus(chart, topics) {
  const first = !chart.children.length;
  drawLevel(chart, topics, topics[0]?.documents);
  if (first && chart.firstChild) chart.firstChild.open = true;
}

/** All levels share one scale, on which `most` documents fill a bar. */
function drawLevel(parent, topics, most) {
  reconcile(parent, topics.filter((topic) => topic.documents > 0), {
    key: (topic) => topic.name,
    create: row,
    update: (element, topic) => update(element, topic, most),
  });
}

function row({ name }) {
  const label = el("bdi.name.clip", { title: name }, name);
  const summary = el("summary", {}, label, bar(0), el("span.hint.value"), el("span.value"));
  return el("details", {}, summary, el("div.branch"), el("ul.examples"));
}

function update({ children: [summary, branch, examples] }, topic, most) {
  drawLevel(branch, topic.topics ?? [], most);
  const [, length, documents, share] = summary.children;
  setBar(length, topic.documents / most);
  documents.textContent = number(topic.documents);
  share.textContent = percent(topic.share);
  const shown = JSON.stringify(topic.examples);
  if (examples.dataset.shown !== shown) examples.replaceChildren(...topic.examples.map(example));
  examples.dataset.shown = shown;
}

function example({ id, score, text }) {
  const cut = Array.from(text).length >= SNIPPET_CHARACTERS;
  return el(
    "li",
    {},
    el("p", { dir: "auto" }, cut ? `${text.trimEnd()}…` : text),
    el("span.hint", {}, "id ", el("bdi", {}, id), ` · score ${percent(score)}`),
  );
}
