// One text: the form, the topic bars, and the reasons for them.

import { classify, interpret } from "./api.js";
import { chooser, chosenOptions } from "./chooser.js";
import { bar, byId, complain, el, say, showState } from "./dom.js";
import { count, languageName, percent } from "./format.js";
import { drawGraph } from "./graph.js";
import { markText } from "./marks.js";
import { listPaths, strongestPaths } from "./paths.js";
import { SAMPLES } from "./samples.js";
import { keepFields } from "./saved.js";

const BARS = 6; // As many as text.css has colours.
const SMALLEST_BAR = 0.005;
const MOST_OWN = 30; // Up to so many topics of the user's own, each has its row.
const MOST_LINKS = 40;
const POOR_FIT = 0.1; // A relevance. The command line has the same bar.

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
  const top = listsAll(options) ? 0 : BARS;
  return options && { ...options, text: textarea.value, explain: true, top };
}

/** A flat list of names that the user typed. */
function listsAll(options) {
  return options?.topic?.length <= MOST_OWN && !("depth" in options);
}

async function run() {
  running?.abort();
  const request = currentRequest();
  lastRequest = JSON.stringify(request);
  if (!request) return showNothing("Name your topics", "Try Law, Music and Machine learning, or give a file.");
  if (!request.text.trim()) return showNothing("No text yet", "Paste one, or try a sample.");

  const { signal } = (running = new AbortController());
  view.ariaBusy = "true";
  if (!answer) {
    say(byId("text-error"), null);
    const advice = "The first answer for new topics takes longest.";
    showState(byId("answer-state"), "Reading the text", advice, { busy: true });
  }
  try {
    const { topic, pack, method } = request;
    const [row, read] = await Promise.all([
      classify(request, signal),
      listsAll(request) && interpret({ topic, pack, method }, signal),
    ]);
    showRow(row, request.text, read.topics ?? []);
  } catch (error) {
    if (signal.aborted) return;
    lastRequest = null;
    showNothing();
    complain(byId("text-error"), error.message);
  }
}

function showNothing(title, advice) {
  answer = null;
  view.ariaBusy = null;
  byId("topic-bars").replaceChildren();
  for (const id of ["why", "answer-hint", "follow-all", "stale"]) byId(id).hidden = true;
  say(byId("answer-title"), "It is about");
  say(byId("measures"), null);
  say(byId("text-error"), null);
  say(byId("text-status"), title);
  showState(byId("answer-state"), title, advice);
}

/** `read` says how each of the user's own names was understood. */
function showRow(row, text, read) {
  if (row.status === "error") throw new Error(row.error);
  const readingOf = (name) => read.find((each) => each.name === name);
  const topics = row.topics
    .filter((topic, rank) => rank === 0 || topic.score >= SMALLEST_BAR || read.length)
    .map((topic, rank) => ({ ...topic, colour: `colour-${rank % BARS}`, reading: readingOf(topic.name) }));
  const absent = read
    .filter(({ name }) => !topics.some((topic) => topic.name === name))
    .map((reading) => ({ name: reading.name, score: 0, colour: "absent", reading }));
  const language = row.language ? `It was read as ${languageName(row.language)}.` : "Its language is unknown.";
  if (topics.length) showNothing();
  else showNothing("Nothing here points to these topics", `${language} Try a longer text, or other topics.`);
  byId("topic-bars").replaceChildren(...[...topics, ...absent].map(topicBar));
  answer = { text, entities: row.entities ?? [], topics, followed: null };
  showStaleness();
  if (!topics.length) return;
  const fits = topics.some(({ relevance = 1 }) => relevance >= POOR_FIT);
  const scores = topics.map(({ name, score }) => `${name} ${percent(score)}`).join(", ");
  say(byId("answer-title"), fits ? "It is about" : "None of these fits well");
  say(byId("text-status"), fits ? scores : "None of these fits well");
  say(byId("measures"), `${measures(topics)} ${language}`);
  byId("why").hidden = false;
  byId("entities").replaceChildren(...articleLinks(answer.entities));
  showReasons();
}

function showStaleness() {
  byId("stale").hidden = !answer || answer.text === textarea.value;
}

/** A thesaurus may give its concepts any kind of address, and only the web's become links. */
function articleLinks(entities) {
  const articles = new Map(entities.map((entity) => [entity.article, entity]));
  return [...articles.values()].slice(0, MOST_LINKS).map(({ article, url, score }) => {
    const link = /^https?:\/\//.test(url) ? { href: url, target: "_blank", rel: "noreferrer" } : {};
    const chance = score && el("span.hint", {}, ` ${percent(score)}`);
    return el("li", {}, el("a", link, el("bdi", {}, article)), chance);
  });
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
  const { paths, relevance, reading, parents } = topic;
  const measure = paths ? count(paths, "path") : relevance >= 0 ? `relevance ${relevance.toFixed(2)}` : "no evidence";
  const near = reading?.nearest.length ? `; near ${reading.nearest.slice(0, 3).join(", ")}` : "";
  const button = el(
    `button.topic.${topic.colour}`,
    { type: "button", disabled: !topic.evidence },
    el("bdi.name", {}, topic.name),
    el("span.hint.measure", {}, measure),
    el("span.value", {}, percent(topic.score)),
    bar(topic.score),
    parents?.length && el("bdi.hint.below", {}, `in ${parents.join(" › ")}`),
    reading && el("bdi.hint.below", {}, `read as ${reading.found.join(", ") || "its name"}${near}`),
  );
  button.addEventListener("click", () => follow(answer.followed === topic ? null : topic));
  return el("li", {}, button);
}

function follow(topic) {
  answer.followed = topic;
  showReasons();
}

function showReasons() {
  const { text, entities, topics, followed } = answer;
  view.querySelectorAll("button.topic").forEach((button, rank) => {
    button.ariaPressed = String(topics[rank] === followed);
  });
  byId("answer-hint").hidden = Boolean(followed);
  byId("follow-all").hidden = !followed;
  const shown = followed ? [followed] : topics.filter(({ score }) => score >= SMALLEST_BAR);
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
    textarea.dispatchEvent(new Event("input"));
    run();
  });
  byId("samples").append(button);
}
textarea.value ||= Object.values(SAMPLES)[0];
keepFields("text");
textarea.addEventListener("input", showStaleness);
byId("follow-all").addEventListener("click", () => follow(null));
window.addEventListener("online", () => view.hidden || enterText());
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
