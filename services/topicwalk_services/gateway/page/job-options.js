// What a new job is asked to do, and what an existing one was asked.

import { chooser, chosenOptions, packOptions, SET_LABELS } from "./chooser.js";
import { byId } from "./dom.js";
import { commaSeparated, count, languageName } from "./format.js";
import { keepFields } from "./saved.js";

const NAMES_SHOWN = 8;
const TASKS = { learn: "learn a model", discover: "discover topics" };

/** Only those that are set. */
export function readingOptions() {
  const options = {
    text_field: commaSeparated(byId("text-fields").value),
    id_field: byId("id-field").value.trim(),
    keep: commaSeparated(byId("keep").value),
    sheet: byId("sheet").value.trim(),
    no_header: byId("no-header").checked,
    lines: byId("lines").checked,
    entities: byId("with-entities").checked,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value === true || value.length));
}

/** Null while the user has yet to give topics. */
export function taskOptions() {
  const task = byId("task").value;
  if (task === "discover") return { ...packOptions(), kind: task, count: byId("count").value || null };
  const options = chosenOptions();
  return options && { ...options, adapt: task === "adapt" };
}

function readingFacts({ text_field, id_field, keep, sheet, no_header, lines, entities }) {
  return {
    Sheet: sheet,
    Text: text_field?.join(" + "),
    Id: id_field,
    Kept: keep?.join(" + "),
    Also: [no_header && "no header", lines && "each line", entities && "articles"].filter(Boolean).join(", "),
  };
}

function topicsFact({ kind, options: { model, topics, topic } }) {
  if (kind === "discover") return "its own";
  if (model) return `the model ${model}`;
  const listed = topics?.topics ?? topics;
  const given = typeof topics === "string" ? SET_LABELS[topics] : topics && `a list of ${Object.keys(listed).length}`;
  const more = topic.length > NAMES_SHOWN && count(topic.length - NAMES_SHOWN, "more", "more");
  return [given, ...topic.slice(0, NAMES_SHOWN), more].filter(Boolean).join(", ") || "the pack's default";
}

export function jobFacts(job) {
  const { method, pack, language, depth, adapt, name, text_field } = job.options;
  return {
    Task: adapt ? "learn from its texts" : TASKS[job.kind],
    ...readingFacts(job.options),
    Text: text_field?.join(" + ") ?? "found by itself",
    Topics: method && topicsFact(job),
    Depth: depth && String(depth),
    Method: method,
    Pack: pack,
    Language: language && languageName(language),
    Model: name,
  };
}

/** A closed panel still shows what is set. */
function render() {
  const facts = Object.entries(readingFacts(readingOptions())).filter(([, value]) => value);
  byId("reading-set").textContent = facts.map(([name, value]) => ` · ${name}: ${value}`).join("");
  const discovers = byId("task").value === "discover";
  byId("count-field").hidden = !discovers;
  chooser.classList.toggle("discovers", discovers);
}

keepFields("task", "count", "text-fields", "id-field", "keep", "sheet", "no-header", "lines", "with-entities");
byId("upload").addEventListener("input", render);
render();
