// Correcting some of a job's rows, learning from that in a new job, and showing what changed.

import { discoveredFile, getSummary, interpret, readTopicsFile } from "./api.js";
import { refreshModels } from "./chooser.js";
import { byId, complain, el, say } from "./dom.js";
import { count } from "./format.js";
import { recall, save } from "./saved.js";
import { fileOf, send } from "./uploads.js";

const panel = byId("review");
let fillRows = null; // Called when the panel is first opened for a job.

/** The job that this one learned from, and each corrected row by its id. */
const lessonOf = (job) => recall(`lesson.${job.id}`, { examples: {} });

/** Null if there was no earlier job, or it is gone. */
export async function earlierSummary(job, signal) {
  const { earlier } = lessonOf(job);
  return earlier ? getSummary(earlier, signal).catch(() => null) : null;
}

async function topicOptions(job) {
  const { pack, topics, topic } = job.options;
  if (job.kind !== "discover") return { pack, topic, topics: topics ?? (topic.length ? null : "default") };
  return { pack, ...(await readTopicsFile(new File([await discoveredFile(job.id)], "topics.yaml"), pack)) };
}

export function showReview(job, { sample }, earlier) {
  // Learning starts from topics, and not from a model.
  panel.hidden = !sample.length || job.options.method !== "weighted" || Boolean(job.options.model);
  const before = new Map(earlier?.sample.map((row) => [row.id, row.topic]));
  const isChanged = (row) => before.has(row.id) && before.get(row.id) !== row.topic;
  const changes = `Learning changed ${sample.filter(isChanged).length} of these ${count(sample.length, "row")}.`;
  say(byId("review-change"), earlier && `${changes} The model is now among the topics to choose.`);
  byId("review-rows").replaceChildren();
  fillRows = async () => {
    const [{ topics }, taken] = await Promise.all([topicOptions(job).then(interpret), refreshModels()]);
    const names = topics.map(({ name, parents = [] }) => [...parents, name].join(" > "));
    const rows = sample.toSorted((a, b) => isChanged(b) - isChanged(a) || a.score - b.score);
    byId("review-rows").replaceChildren(...rows.map((row) => item(job, row, names, isChanged(row) && before)));
    byId("model-name").value = freeName(job, taken);
  };
  panel.open = Boolean(earlier);
  onToggle();
}

function freeName(job, taken) {
  const stem = job.name.replace(/\..*/, "").replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "").slice(0, 40);
  for (let number = 1; ; number += 1) {
    if (!taken.includes(`${stem || "model"}-${number}`)) return `${stem || "model"}-${number}`;
  }
}

function item(job, { id, text, topic }, names, before) {
  const select = el("select", { ariaLabel: `The right topic of row ${id}` }, new Option("Not checked", ""));
  select.append(...names.map((name) => new Option(name)));
  select.value = lessonOf(job).examples[id]?.label ?? "";
  select.addEventListener("change", () => {
    const lesson = lessonOf(job);
    lesson.examples[id] = select.value ? { text, label: select.value } : undefined;
    save(`lesson.${job.id}`, lesson);
  });
  const was = before && el("span.hint", {}, ` was ${before.get(id) || "no topic"}`);
  const verdict = el("span", {}, el("strong", {}, el("bdi", {}, topic || "No topic")), was);
  return el("li", {}, el("p", { dir: "auto" }, text), el("div.card-head", {}, verdict, select));
}

function onToggle() {
  if (!panel.open || panel.hidden || !fillRows) return;
  const fill = fillRows;
  fillRows = null;
  fill().catch((error) => {
    fillRows = fill;
    complain(byId("action-error"), error.message);
  });
}

/** Resolves to the new job, which reads the same file in the same way. */
export async function learnFromCorrections(job) {
  const { examples } = lessonOf(job);
  const name = byId("model-name").value.trim();
  if (!Object.keys(examples).length) throw new Error("Choose the right topic of a few rows first.");
  if ((await refreshModels()).includes(name)) throw new Error(`You have a model called ${name}. Choose another name.`);
  const file = await fileOf(job);
  const asked = { ...job.options, ...(await topicOptions(job)), adapt: null, count: null };
  const next = file && (await send(file, { ...asked, kind: "learn", name, examples: Object.values(examples) }));
  if (next) save(`lesson.${next.id}`, { earlier: job.id, examples });
  return next;
}

panel.addEventListener("toggle", onToggle);
