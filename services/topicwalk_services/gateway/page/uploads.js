// Sending files, one after another, and sending a job's file again.

import { upload } from "./api.js";
import { byId, complain, say } from "./dom.js";
import { count } from "./format.js";

const CHANGED = "The file has changed or moved since it was chosen. Choose it again.";

const files = new Map(); // Of each job that this tab started.
let queue = Promise.resolve();
let waiting = 0;
let sending = null; // Stops the upload and those behind it.
let problems = [];

/** Resolves to the new job, or to nothing if the file was refused or the user stopped it. */
export function send(file, options) {
  if (!waiting++) {
    problems = [];
    sending = new AbortController();
    say(byId("upload-error"), null);
  } else if (sending.signal.aborted) {
    sending = new AbortController();
  }
  const { signal } = sending;
  showWaiting();
  return (queue = queue.then(() => sendNow(file, options, signal)));
}

async function sendNow(file, options, signal) {
  byId("upload-name").dataset.name = file.name;
  byId("upload-progress").value = 0;
  showWaiting();
  try {
    signal.throwIfAborted();
    const job = await upload(file, options, (part) => (byId("upload-progress").value = part), signal);
    files.set(job.id, file);
    return job;
  } catch (error) {
    if (signal.aborted) return;
    problems.push(`${file.name}: ${(await isReadable(file)) ? error.message : CHANGED}`);
    complain(byId("upload-error"), problems.join("\n"));
  } finally {
    waiting -= 1;
    showWaiting();
  }
}

function showWaiting() {
  const more = waiting > 1 ? `, then ${count(waiting - 1, "more file")}` : "";
  byId("upload-name").textContent = `Sending ${byId("upload-name").dataset.name ?? ""}${more}`;
  byId("uploading").hidden = !waiting;
}

/** A browser refuses to read a file that has changed on disk. */
const isReadable = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);

/** The file of a job. The user is asked for it if this tab cannot read it, and may decline. */
export async function fileOf(job) {
  const known = files.get(job.id);
  if (known && (await isReadable(known))) return known;
  complain(byId("action-state"), known ? CHANGED : `Choose ${job.name} again: the server keeps no copy.`);
  const picker = byId("file-again");
  picker.value = "";
  picker.click();
  await new Promise((resolve) => (picker.onchange = picker.oncancel = resolve));
  return picker.files[0];
}

byId("stop-upload").addEventListener("click", () => sending.abort());
window.addEventListener("beforeunload", (event) => waiting && event.preventDefault());
