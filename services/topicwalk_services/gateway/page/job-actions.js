// What can be done with the job on show.

import { cancelJob, deleteJob, discoveredFile, download, saveBlob } from "./api.js";
import { useTopicsFile } from "./chooser.js";
import { byId, complain, say } from "./dom.js";
import { readingOptions } from "./job-options.js";
import { jobName, jobOnShow } from "./job-view.js";
import { learnFromCorrections } from "./review.js";
import { fileOf, send } from "./uploads.js";

const READING = ["text_field", "id_field", "keep", "sheet", "no_header", "lines"];
const picks = new Map(); // The sheet and columns that were picked on the way to each job.

export function openJob(job) {
  if (job && !byId("files-view").hidden) location.hash = `files/${job.id}`;
}

/** Run an action when its button is pressed. Show that it runs, and why if it fails. */
function onPress(button, action, doing) {
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    say(byId("action-error"), null);
    complain(byId("action-state"), doing);
    let outcome;
    try {
      outcome = await action(jobOnShow());
    } catch (error) {
      complain(byId("action-error"), error.message);
    }
    say(byId("action-state"), outcome);
    button.ariaBusy = null;
  });
}

const stem = (job) => jobName(job).replace(/\.\w+$/, "");

/** The same task, read as the panel says now, and with what the user has picked. */
async function resend(job) {
  const picked = { ...picks.get(job.id) };
  if (job.choice) {
    const boxes = [...byId("choice").querySelectorAll("input:checked")];
    if (!boxes.length) throw new Error("Pick from the list above first.");
    picked[job.choice.option] = boxes[0].type === "radio" ? boxes[0].value : boxes.map(({ value }) => value);
  }
  const task = Object.fromEntries(Object.entries(job.options).filter(([name]) => !READING.includes(name)));
  const file = await fileOf(job);
  const next = file && (await send(file, { ...task, kind: job.kind, ...readingOptions(), ...picked }));
  if (next) picks.set(next.id, picked);
  openJob(next);
}

for (const button of byId("downloads").querySelectorAll("button")) {
  const saveRows = (job) => {
    const partial = job.state !== "succeeded";
    // Without a byte-order mark, Excel on Windows garbles a CSV file.
    const query = { format: button.value, partial, bom: button.value === "csv" };
    return download(job.id, query, `${stem(job)}-topics${partial ? "-partial" : ""}.${button.value}`);
  };
  onPress(button, saveRows, `Preparing the ${button.textContent} file. A large one takes a while.`);
}
onPress(byId("save-topics"), async (job) => saveBlob(await discoveredFile(job.id), `${stem(job)}-topics.yaml`));
onPress(byId("use-topics"), async (job) => {
  await useTopicsFile(new File([await discoveredFile(job.id)], `${stem(job)}-topics.yaml`));
  byId("task").value = "classify";
  byId("task").dispatchEvent(new Event("input", { bubbles: true }));
  return "These are now the chosen topics, for files and for texts.";
});
onPress(byId("retry-job"), resend);
onPress(byId("learn"), async (job) => openJob(await learnFromCorrections(job)));
onPress(byId("cancel-job"), async (job) => {
  await cancelJob(job.id);
  byId("job").focus({ preventScroll: true });
});
onPress(byId("delete-job"), (job) => {
  byId("confirm-name").textContent = jobName(job);
  byId("confirm-delete").showModal();
});
onPress(byId("keep-job"), () => byId("confirm-delete").close());
onPress(byId("really-delete"), async (job) => {
  byId("confirm-delete").close();
  await deleteJob(job.id);
  location.hash = "files";
  byId("job").focus({ preventScroll: true });
});
