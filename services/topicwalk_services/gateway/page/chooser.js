// The choice of topics, method and pack. Both views show this one element.

import { getTopics } from "./api.js";
import { byId, el, say } from "./dom.js";
import { commaSeparated, count } from "./format.js";

const OWN = "";
const MODEL = "model:";
const SET_LABELS = {
  default: "General",
  thesis: "Wikipedia, 2016",
  wiki: "Pack's top level",
  iptc: "IPTC Media Topics",
  iab: "IAB Content Taxonomy",
};
const SUGGESTIONS = 8;
const TYPING_PAUSE = 150;

export const chooser = byId("chooser");
const input = byId("topic-input");
let sets = {};
let trees = [];
let own = [];
let models = [];
let suggesting;

/** Fill the lists from an answer of GET /v1/topics, keeping the chosen set if it is still there. */
export function offerTopics(answer) {
  const select = byId("topic-set");
  const before = select.options.length ? select.value : null;
  ({ sets, trees } = answer);
  const names = Object.keys(sets).filter((name) => sets[name].length);
  select.replaceChildren(
    ...names.map((name) => new Option(SET_LABELS[name] ?? name, name)),
    new Option("Your own…", OWN),
    ...modelGroup(),
  );
  if ([...select.options].some(({ value }) => value === before)) select.value = before;
  byId("pack").replaceChildren(...answer.packs.map((name) => new Option(name)));
  byId("pack").value = answer.pack;
  byId("pack-field").hidden = answer.packs.length < 2;
  render();
}

/** Add the user's learned models, from an answer of GET /v1/models. */
export function offerModels(answer) {
  models = answer.models;
  byId("topic-set").querySelector("optgroup.models")?.remove();
  byId("topic-set").append(...modelGroup());
  render();
}

function modelGroup() {
  const options = models.map(({ name }) => new Option(name, MODEL + name));
  return options.length ? [el("optgroup.models", { label: "Your models" }, ...options)] : [];
}

const chosenModel = () => models.find(({ name }) => MODEL + name === byId("topic-set").value);

/** The options of a request, or null when the user has yet to name a topic of their own. */
export function chosenOptions() {
  if (chosenModel()) return { model: chosenModel().name };
  const options = { pack: byId("pack").value, method: byId("method").value };
  const set = byId("topic-set").value;
  if (set === OWN) addTyped();
  if (isTree()) options.depth = Number(byId("depth").value);
  if (set !== OWN) return { ...options, topics: set };
  return own.length ? { ...options, topic: own } : null;
}

/** The user's own topics are a tree once one of them is a path, such as "Sports > Golf". */
function isTree() {
  const set = byId("topic-set").value;
  return set === OWN ? own.some((name) => /[>›]/.test(name)) : trees.includes(set);
}

const announce = () => chooser.dispatchEvent(new Event("choice"));

function render() {
  const set = byId("topic-set").value;
  byId("own-topics").hidden = set !== OWN;
  byId("set-members").hidden = set === OWN;
  byId("depth-field").hidden = !isTree();
  // A model brings its own pack and method.
  byId("method").disabled = byId("pack").disabled = Boolean(chosenModel());
  if (set !== OWN) {
    const names = chosenModel()?.topics ?? sets[set];
    byId("set-size").textContent = `See the ${count(names.length, isTree() ? "top topic" : "topic")}`;
    byId("set-names").textContent = names.join(", ");
  }
  byId("topic-chips").replaceChildren(...own.map(chip));
}

function chip(name) {
  const button = el("button", { type: "button", ariaLabel: `Remove ${name}` }, "×");
  button.addEventListener("click", () => remove(name));
  return el("li.chip", {}, el("bdi", {}, name), button);
}

function remove(name) {
  own = own.filter((other) => other !== name);
  render();
  input.focus();
  announce();
}

function add(names) {
  for (const name of names) {
    if (!own.some((other) => other.toLowerCase() === name.toLowerCase())) own = [...own, name];
  }
  input.value = "";
  byId("topic-matches").replaceChildren();
  render();
}

/** Commas separate topics, except in the name of a category that was offered. */
function addTyped() {
  const offered = [...byId("topic-matches").options].some(({ value }) => value === input.value);
  add(offered ? [input.value] : commaSeparated(input.value));
}

async function suggest() {
  const typed = input.value;
  if (typed.trim().length < 2) return;
  // Suggestions are a convenience. If the server is down, the next classification says so.
  const query = { q: typed, limit: SUGGESTIONS, pack: byId("pack").value };
  const { matches } = await getTopics(query).catch(() => ({ matches: [] }));
  if (input.value !== typed) return;
  byId("topic-matches").replaceChildren(...matches.map(({ name }) => new Option(name)));
}

input.addEventListener("input", (event) => {
  clearTimeout(suggesting);
  const picked = !event.inputType || event.inputType === "insertReplacementText";
  if (picked && [...input.list.options].some(({ value }) => value === input.value)) {
    addTyped();
    announce();
  } else {
    suggesting = setTimeout(suggest, TYPING_PAUSE);
  }
});
input.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    addTyped();
    announce();
  } else if (event.key === "Backspace" && !input.value && own.length && !event.repeat) {
    remove(own.at(-1));
  }
});
input.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").split(/[\r\n\t]+/).map((line) => line.trim());
  if (lines.filter(Boolean).length < 2) return;
  event.preventDefault();
  add(lines.filter(Boolean));
  announce();
});
byId("topic-set").addEventListener("change", () => {
  render();
  announce();
});
byId("depth").addEventListener("change", announce);
byId("method").addEventListener("change", announce);
byId("pack").addEventListener("change", async () => {
  try {
    offerTopics(await getTopics({ pack: byId("pack").value }));
    say(byId("chooser-error"), null);
    announce();
  } catch (error) {
    say(byId("chooser-error"), error.message);
  }
});
