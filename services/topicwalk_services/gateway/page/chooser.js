// The choice of topics, method, pack and language. Both views show this one element.

import { getTopics, interpret, listModels, readTopicsFile } from "./api.js";
import { byId, complain, el, say } from "./dom.js";
import { count, languageName } from "./format.js";
import { ownTopics } from "./own-topics.js";
import { keepFields, recall, save } from "./saved.js";

const OWN = "";
const FILE = "file:";
const MODEL = "model:";
export const SET_LABELS = {
  default: "General",
  thesis: "Wikipedia, 2016",
  wiki: "Pack's top level",
  iptc: "IPTC Media Topics",
  iab: "IAB Content Taxonomy",
};

export const chooser = byId("chooser");
const [set, pack, language] = ["topic-set", "pack", "language"].map(byId);
let offer = { sets: {}, trees: [] }; // The answer of GET /v1/topics.
let models = [];
let file = recall("file", null); // A topics file's name, contents and top topics.
let loading = null;

export async function fillChooser() {
  offer = await getTopics();
  const kept = recall("pack");
  if (kept !== offer.pack && offer.packs.includes(kept)) offer = await getTopics({ pack: kept });
  pack.replaceChildren(...offer.packs.map((name) => new Option(name)));
  pack.value = offer.pack;
  await refreshModels();
}

/** Topics need no store, so the page works while that is down. */
export async function refreshModels() {
  ({ models } = await listModels().catch(() => ({ models })));
  fillLists();
  return models.map(({ name }) => name);
}

function fillLists() {
  const learned = models.map(({ name }) => new Option(name, MODEL + name));
  const names = Object.keys(offer.sets).filter((name) => offer.sets[name].length);
  fill(set, [
    ...names.map((name) => new Option(SET_LABELS[name] ?? name, name)),
    new Option("Your own…", OWN),
    new Option(file?.name ?? "From a file…", FILE),
    ...(learned.length ? [el("optgroup", { label: "Your models" }, ...learned)] : []),
  ]);
  const languages = offer.languages.map((code) => new Option(languageName(code), code));
  fill(language, [new Option("Any", ""), ...languages.sort((a, b) => a.text.localeCompare(b.text))]);
  render();
}

/** The last choice holds, if it is still on offer. */
function fill(select, options) {
  select.replaceChildren(...options);
  select.value = recall(select.id, select.value);
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

const chosenModel = () => models.find(({ name }) => MODEL + name === set.value);

/** The options that do not depend on the topics. */
export const packOptions = () => ({ pack: pack.value, language: language.value || null });

/** The options of a request, or null when the user has yet to give topics of their own. */
export function chosenOptions() {
  if (chosenModel()) return { ...packOptions(), pack: null, model: chosenModel().name };
  const own = set.value === OWN && ownTopics({ typed: true });
  const options = { ...packOptions(), method: byId("method").value };
  if (isTree()) options.depth = Number(byId("depth").value);
  if (set.value === FILE) return file && { ...options, topics: file.topics };
  if (!own) return { ...options, topics: set.value };
  return own.length ? { ...options, topic: own } : null;
}

/** The user's own topics are a tree once one of them is a path, such as "Sports > Golf". */
function isTree() {
  if (set.value === OWN) return ownTopics().some((name) => /[>›]/.test(name));
  return set.value === FILE ? Boolean(file?.isTree) : offer.trees.includes(set.value);
}

function render() {
  const names = chosenModel()?.topics ?? (set.value === FILE ? file?.names : offer.sets[set.value]);
  byId("own-topics").hidden = set.value !== OWN;
  byId("topics-file-field").hidden = set.value !== FILE;
  byId("set-members").hidden = !names;
  byId("depth-field").hidden = !isTree();
  byId("pack-field").hidden = pack.length < 2;
  byId("language-field").hidden = language.length < 2;
  // A model brings its own pack and method.
  byId("method").disabled = pack.disabled = Boolean(chosenModel());
  if (!names) return;
  byId("set-size").textContent = `See the ${count(names.length, isTree() ? "top topic" : "topic")}`;
  byId("set-names").textContent = names.join(", ");
}

function changed() {
  render();
  chooser.dispatchEvent(new Event("choice"));
}

export async function useTopicsFile(given) {
  const { topics } = await readTopicsFile(given, pack.value);
  const read = (await interpret({ topics, pack: pack.value })).topics;
  const names = read.filter(({ parents }) => !parents?.length).map(({ name }) => name);
  file = { name: given.name, topics, names, isTree: Boolean(read[0].parents) };
  save("file", file);
  save(set.id, FILE);
  fillLists();
  changed();
}

async function loadPack() {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  try {
    offer = await getTopics({ pack: pack.value }, signal);
    say(byId("chooser-error"), null);
    fillLists();
  } catch (error) {
    if (signal.aborted) return;
    complain(byId("chooser-error"), error.message);
    if (error.status) return;
    // The server was out of reach, so ask again as soon as it may be back.
    for (const sign of ["online", "reached"]) window.addEventListener(sign, loadPack, { signal });
    return;
  }
  changed();
}

byId("topics-file").addEventListener("change", async ({ target }) => {
  const [given] = target.files;
  if (!given) return;
  target.value = "";
  say(byId("chooser-error"), null);
  chooser.ariaBusy = "true";
  await useTopicsFile(given).catch((error) => complain(byId("chooser-error"), error.message));
  chooser.ariaBusy = null;
});
keepFields("method", "depth", "topic-set", "pack", "language");
for (const id of ["topic-set", "depth", "method", "language"]) byId(id).addEventListener("change", changed);
set.addEventListener("change", () => offer.pack === pack.value && say(byId("chooser-error"), null));
byId("own-topics").addEventListener("edit", changed);
pack.addEventListener("change", loadPack);
