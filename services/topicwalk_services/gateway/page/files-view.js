// Files: sending them, and the list of the jobs that they became.

import { listJobs, upload } from "./api.js";
import { chooser, chosenOptions } from "./chooser.js";
import { byId, el, reconcile, say } from "./dom.js";
import { commaSeparated, count, moment } from "./format.js";
import { isActive, jobName, showBadge, showJob, stopWatching } from "./job-view.js";

const PAGE = 12;
const BUSY_PAUSE = 1000;
const IDLE_PAUSE = 10_000;

const view = byId("files-view");
const sent = new Map(); // The file of each job that this tab started, to send it again.
let selected;
let pages = 1;
let listing = 0;
let timer;
let sending = null;

export function enterFiles(job) {
  byId("reading").before(chooser);
  selected = job;
  showJob(job, { onChange: refreshList, resend: sent.has(job) && (() => send([sent.get(job)])) });
  refreshList();
}

export function leaveFiles() {
  listing += 1;
  clearTimeout(timer);
  stopWatching();
}

async function newestJobs() {
  const jobs = [];
  let next = null;
  do {
    const page = await listJobs({ limit: PAGE, before: next });
    jobs.push(...page.jobs);
    next = page.next;
  } while (next && jobs.length < pages * PAGE);
  return { jobs, more: Boolean(next) };
}

async function refreshList() {
  clearTimeout(timer);
  const mine = ++listing;
  const { jobs, more, error } = await newestJobs().catch((error) => ({ error }));
  if (mine !== listing || view.hidden) return;
  say(byId("jobs-error"), error?.message);
  if (jobs) {
    reconcile(byId("job-list"), jobs, { key: (job) => job.id, create: jobItem, update: updateItem });
    byId("no-jobs").hidden = jobs.length > 0;
    byId("older-jobs").hidden = !more;
  }
  timer = setTimeout(refreshList, error || jobs.some(isActive) ? BUSY_PAUSE : IDLE_PAUSE);
}

function jobItem(job) {
  const name = el("bdi.name.clip", {}, jobName(job));
  return el("li", {}, el("a", { href: `#files/${job.id}` }, name, el("span.badge"), el("span.hint")));
}

function updateItem({ firstChild: link }, job) {
  const [, badge, facts] = link.children;
  link.ariaCurrent = job.id === selected ? "true" : null;
  showBadge(badge, job);
  say(facts, `${count(job.counts.done, "document")} · ${moment(job.created)}`);
}

function readingOptions() {
  return {
    text_field: commaSeparated(byId("text-fields").value),
    id_field: byId("id-field").value.trim(),
    keep: commaSeparated(byId("keep").value),
    sheet: byId("sheet").value.trim(),
    no_header: byId("no-header").checked,
    lines: byId("lines").checked,
  };
}

/** Each file becomes a job of its own. One that is refused does not stop the others. */
async function send(files) {
  const options = chosenOptions();
  if (sending) return say(byId("upload-error"), "Wait for this upload to end, or stop it.");
  if (!options) return say(byId("upload-error"), "Name at least one topic, then send the file again.");
  say(byId("upload-error"), null);
  const query = { ...options, ...readingOptions() };
  const { signal } = (sending = new AbortController());
  const problems = [];
  byId("uploading").hidden = false;
  for (const file of files) {
    byId("upload-name").textContent = `Sending ${file.name}`;
    byId("upload-progress").value = 0;
    try {
      const job = await upload(file, query, (part) => (byId("upload-progress").value = part), signal);
      sent.set(job.id, file);
      if (!view.hidden) location.hash = `files/${job.id}`;
    } catch (error) {
      if (signal.aborted) break;
      problems.push(`${file.name}: ${error.message}`);
    }
  }
  say(byId("upload-error"), problems.join("\n"));
  byId("uploading").hidden = true;
  sending = null;
}

byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) send([...target.files]);
  target.value = "";
});
byId("stop-upload").addEventListener("click", () => sending?.abort());
byId("older-jobs").addEventListener("click", () => {
  pages += 1;
  refreshList();
});
window.addEventListener("beforeunload", (event) => sending && event.preventDefault());

// The whole page takes a drop. Otherwise a near miss would make the browser leave for the file.
const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
window.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  if (view.hidden) location.hash = "files";
  byId("drop").classList.add("over");
});
window.addEventListener("dragleave", () => byId("drop").classList.remove("over"));
window.addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  byId("drop").classList.remove("over");
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    say(byId("upload-error"), "A folder cannot be sent as it is. Zip it, and drop the zip file.");
  } else if (!view.hidden) {
    send([...event.dataTransfer.files]);
  }
});
