// Files: sending them, and the list of the jobs that they became.

import { listJobs } from "./api.js";
import { chooser } from "./chooser.js";
import { byId, complain, el, reconcile, say } from "./dom.js";
import { count, moment } from "./format.js";
import { openJob } from "./job-actions.js";
import { readingOptions, taskOptions } from "./job-options.js";
import { isActive, jobName, showBadge, showJob, stopWatching } from "./job-view.js";
import { send } from "./uploads.js";

const PAGE = 12;
const BUSY_PAUSE = 1000;
const IDLE_PAUSE = 10_000;

const view = byId("files-view");
let selected;
let pages = 1;
let listing = 0;
let timer;

export function enterFiles(job) {
  byId("reading").before(chooser);
  selected = job;
  showJob(job, refreshList);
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
  const name = el("bdi.name", {}, jobName(job));
  return el("li", {}, el("a", { href: `#files/${job.id}` }, name, el("span.badge"), el("span.hint")));
}

function updateItem({ firstChild: link }, job) {
  const [, badge, facts] = link.children;
  link.ariaCurrent = job.id === selected ? "true" : null;
  showBadge(badge, job);
  say(facts, `${count(job.counts.done, "document")} · ${moment(job.created)}`);
}

/** Each file becomes a job of its own. One that is refused does not stop the others. */
function sendAll(files) {
  const options = taskOptions();
  if (!options) return complain(byId("upload-error"), "Name at least one topic, then send the file again.");
  for (const file of files) send(file, { ...options, ...readingOptions() }).then(openJob);
}

byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) sendAll([...target.files]);
  target.value = "";
});
byId("older-jobs").addEventListener("click", () => {
  pages += 1;
  refreshList();
});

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
    complain(byId("upload-error"), "A folder cannot be sent as it is. Zip it, and drop the zip file.");
  } else if (!view.hidden) {
    sendAll([...event.dataTransfer.files]);
  }
});
