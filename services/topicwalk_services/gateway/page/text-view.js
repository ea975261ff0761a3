// One text: the form, the topic bars, and the reasons for them.

import { classify } from "./api.js";
import { chooser, chosenOptions } from "./chooser.js";
import { bar, byId, el, say, showState } from "./dom.js";
import { count, percent } from "./format.js";
import { drawGraph } from "./graph.js";
import { markText } from "./marks.js";
import { listPaths, strongestPaths } from "./paths.js";
import { SAMPLES } from "./samples.js";

const BARS = 6; // As many as text.css has colours.
const SMALLEST_BAR = 0.005;

const view = byId("text-view");
const textarea = byId("text");
let running = null;
let lastRequest = null;
let answer = null; // The text, entities and topics on show, and the topic that is followed.

export function enterText() {
  byId("classify").before(chooser);
  if (JSON.stringify(currentRequest()) !== lastRequest) run();
}

function currentRequest() {
  const options = chosenOptions();
  return options && { ...options, text: textarea.value, explain: true, top: BARS };
}

async function run() {
  running?.abort();
  const request = currentRequest();
  lastRequest = JSON.stringify(request);
  if (!request) return showNothing("Name your topics", "Try Law, Music and Machine learning.");
  if (!request.text.trim()) return showNothing("No text yet", "Paste one, or try a sample.");

  const { signal } = (running = new AbortController());
  view.ariaBusy = "true";
  if (!answer) {
    say(byId("text-error"), null);
    const advice = "The first answer for new topics takes longest.";
    showState(byId("answer-state"), "Reading the text", advice, { busy: true });
  }
  try {
    showRow(await classify(request, signal), request.text);
  } catch (error) {
    if (signal.aborted) return;
    lastRequest = null;
    showNothing();
    say(byId("text-error"), error.message);
  }
}

function showNothing(title, advice) {
  answer = null;
  view.ariaBusy = null;
  byId("topic-bars").replaceChildren();
  byId("why").hidden = byId("answer-hint").hidden = true;
  say(byId("measures"), null);
  say(byId("text-error"), null);
  say(byId("text-status"), title);
  showState(byId("answer-state"), title, advice);
}

function showRow(row, text) {
  if (row.status === "error") throw new Error(row.error);
  if (row.status === "no_evidence") {
    const advice = "Try a longer text, other topics, or a pack in the text's language.";
    return showNothing("Nothing here points to these topics", advice);
  }
  const topics = row.topics
    .filter((topic, rank) => rank === 0 || topic.score >= SMALLEST_BAR)
    .map((topic, rank) => ({ ...topic, colour: `colour-${rank}` }));
  showNothing();
  answer = { text, entities: row.entities ?? [], topics, followed: null };
  byId("topic-bars").replaceChildren(...topics.map(topicBar));
  byId("why").hidden = byId("answer-hint").hidden = false;
  say(byId("measures"), measures(topics));
  say(byId("text-status"), topics.map(({ name, score }) => `${name} ${percent(score)}`).join(", "));
  showReasons();
}

function measures(topics) {
  const rest = 1 - topics.reduce((sum, topic) => sum + topic.score, 0);
  const others = rest >= SMALLEST_BAR ? `; those not shown have ${percent(rest)}` : "";
  const second = topics[0].paths
    ? "Paths lead from the categories of the text's articles."
    : "Relevance, from 0 to 1, does not depend on the other topics.";
  return `The topics share 100%${others}. ${second}`;
}

function topicBar(topic) {
  const measure = topic.paths ? count(topic.paths, "path") : `relevance ${topic.relevance.toFixed(2)}`;
  const button = el(
    `button.topic.${topic.colour}`,
    { type: "button" },
    el("bdi.name.clip", { title: topic.name }, topic.name),
    el("span.hint", {}, measure),
    el("span.value", {}, percent(topic.score)),
    bar(topic.score),
    topic.parents?.length && el("bdi.hint.parents.clip", {}, `in ${topic.parents.join(" › ")}`),
  );
  button.addEventListener("click", () => {
    answer.followed = answer.followed === topic ? null : topic;
    showReasons();
  });
  return el("li", {}, button);
}

function showReasons() {
  const { text, entities, topics, followed } = answer;
  view.querySelectorAll("button.topic").forEach((button, rank) => {
    button.ariaPressed = String(topics[rank] === followed);
  });
  const shown = followed ? [followed] : topics;
  const marked = markText(text, entities, shown);
  byId("marked").replaceChildren(marked.content);
  say(byId("marked-note"), marked.note);

  const paths = strongestPaths(shown, entities);
  const total = shown.reduce((sum, topic) => sum + topic.evidence.length, 0);
  drawGraph(byId("graph"), paths);
  byId("path-list").replaceChildren(...listPaths(paths));
  say(byId("paths-note"), paths.length < total ? "Weaker paths are left out." : null);
}

function showPathsAs(graph) {
  byId("graph").hidden = !graph;
  byId("path-list").hidden = graph;
  byId("as-graph").ariaPressed = String(graph);
  byId("as-list").ariaPressed = String(!graph);
}

for (const [name, text] of Object.entries(SAMPLES)) {
  const button = el("button.quiet", { type: "button" }, name);
  button.addEventListener("click", () => {
    textarea.value = text;
    run();
  });
  byId("samples").append(button);
}
textarea.value ||= Object.values(SAMPLES)[0];
textarea.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
});
byId("text-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  await run();
  byId("answer").scrollIntoView({ block: "nearest" });
});
chooser.addEventListener("choice", () => view.hidden || run());
byId("as-graph").addEventListener("click", () => showPathsAs(true));
byId("as-list").addEventListener("click", () => showPathsAs(false));
showPathsAs(matchMedia("(min-width: 720px)").matches);
