// A job's topics as bars, each of which opens to show its branches and example documents.

import { bar, el, reconcile, say, setBar } from "./dom.js";
import { number, percent } from "./format.js";

const SNIPPET_CHARACTERS = 200; // Where the server cuts an example.
const WORDS = 10;

/** With the summary of an `earlier` job, each topic also shows how many documents it gained. */
export function drawCorpus(chart, { topics, report }, earlier) {
  const first = !chart.children.length;
  const words = new Map(report?.topics.map(({ name, words }) => [name, words.slice(0, WORDS)]));
  drawLevel(chart, topics, earlier?.topics, { most: topics[0]?.documents, words });
  if (first && chart.firstChild) chart.firstChild.open = true;
}

/** All levels share one scale, on which `most` documents fill a bar. */
function drawLevel(parent, topics, earlier, shared) {
  const before = ({ name }) => earlier && (earlier.find((topic) => topic.name === name) ?? { documents: 0 });
  reconcile(parent, topics.filter((topic) => topic.documents > 0), {
    key: (topic) => topic.name,
    create: row,
    update: (element, topic) => update(element, topic, before(topic), shared),
  });
}

function row({ name }) {
  const summary = el("summary", {}, el("bdi.name", {}, name), bar(0), el("span.hint.value"), el("span.value"));
  return el("details", {}, summary, el("p.hint.words", { dir: "auto" }), el("div.branch"), el("ul.examples"));
}

function update({ children: [summary, words, branch, examples] }, topic, before, shared) {
  drawLevel(branch, topic.topics ?? [], before && (before.topics ?? []), shared);
  const [, length, documents, share] = summary.children;
  const gain = before ? topic.documents - before.documents : 0;
  setBar(length, topic.documents / shared.most);
  documents.textContent = number(topic.documents) + (gain ? `\n${gain > 0 ? "+" : "−"}${number(Math.abs(gain))}` : "");
  share.textContent = percent(topic.share);
  say(words, shared.words.get(topic.name)?.join(", "));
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
