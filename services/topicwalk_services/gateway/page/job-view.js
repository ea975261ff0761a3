// One job, watched until it ends: its progress, its chart, and what can be done with it.

import { cancelJob, deleteJob, download, firstRows, getJob, getSummary } from "./api.js";
import { drawCorpus } from "./corpus-chart.js";
import { byId, el, say, showState } from "./dom.js";
import { duration, moment, number, percent, sentence } from "./format.js";

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 1000;
const ROWS_SEARCHED = 500; // For a row that shows what went wrong.
const STATES = {
  queued: "Queued",
  running: "Running",
  succeeded: "Done",
  failed: "Failed",
  cancelled: "Cancelled",
};
const COUNTS = { done: "Documents", ok: "With a topic", no_evidence: "No evidence", error: "Errors" };

let watching = null;
let current = null;
let hooks = {};

export const isActive = (job) => job.state === "queued" || job.state === "running";
export const jobName = (job) => job.name || `Job ${job.id}`;

// The reader's messages name the options of the command line.
const needsColumns = (job) => /\bcolumns?\b/.test(job.error ?? "");

export function showBadge(badge, job, { progress = true } = {}) {
  const measured = progress && job.state === "running" && job.progress;
  badge.className = `badge ${job.state}`;
  say(badge, measured ? percent(job.progress) : STATES[job.state]);
}

export const stopWatching = () => watching?.abort();

/** `onChange` is called when the job ends or goes. `resend`, if given, sends its file again. */
export function showJob(id, { onChange, resend }) {
  stopWatching();
  hooks = { onChange, resend };
  current = null;
  byId("job-body").hidden = true;
  byId("confirm-delete").close();
  byId("corpus-chart").replaceChildren();
  for (const notice of ["job-problem", "action-error", "row-error"]) say(byId(notice), null);
  if (id) {
    showState(byId("no-job"), "Fetching the job", "", { busy: true });
    watch(id);
  } else {
    const advice = "Send a file or pick a job, to see its topics with example documents.";
    showState(byId("no-job"), "What is a whole collection about?", advice);
  }
}

async function watch(id) {
  stopWatching();
  const { signal } = (watching = new AbortController());
  for (let pause = FIRST_PAUSE; !signal.aborted; pause = Math.min(1.5 * pause, LONGEST_PAUSE)) {
    try {
      const job = await getJob(id, signal);
      const charted = ["classify", "learn"].includes(job.kind) && job.counts.ok > 0;
      const topics = charted ? (await getSummary(id, signal)).topics : [];
      const first = !current;
      render(job, topics);
      if (needsColumns(job)) byId("reading").open = true;
      if (first || job.error) reveal();
      if (!isActive(job)) return await finish(job, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === 404) return showGone();
      say(byId("job-problem"), `${error.message} Trying again…`);
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** The job is below the list on a phone, and above the window when the list is long. */
function reveal() {
  const { top } = byId("job").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("job").scrollIntoView();
}

async function finish(job, signal) {
  hooks.onChange();
  if (!job.counts.error) return;
  const bad = (await firstRows(job.id, ROWS_SEARCHED, signal)).find((row) => row.error);
  const first = bad ? ` The first: ${bad.error}` : "";
  say(byId("row-error"), `Each row with an error gives its reason in the results.${first}`);
}

function showGone() {
  byId("job-body").hidden = true;
  say(byId("job-problem"), null);
  showState(byId("no-job"), "There is no such job", "It may have been deleted, or have expired.");
}

function pace(job) {
  if (!isActive(job)) {
    const seconds = (new Date(job.finished) - new Date(job.created)) / 1000;
    const end = job.state === "succeeded" ? "took" : "stopped after";
    return `Sent ${moment(job.created)}${job.finished ? ` · ${end} ${duration(seconds)}` : ""}`;
  }
  if (job.learning) return "Learning from the texts. The job goes on if you close this page.";
  const facts = [
    job.total !== null && `${number(job.counts.done)} of ${number(job.total)}`,
    job.rate && `${number(Math.max(1, job.rate))} a second`,
    job.seconds_left && `about ${duration(job.seconds_left)} left`,
  ];
  return facts.filter(Boolean).join(" · ") || "Starting. The job goes on if you close this page.";
}

function render(job, topics) {
  const active = isActive(job);
  current = job;
  showState(byId("no-job"), null);
  byId("job-body").hidden = false;
  say(byId("job-problem"), null);
  say(byId("job-name"), jobName(job));
  showBadge(byId("job-state"), job, { progress: false });
  say(byId("job-pace"), pace(job));
  say(byId("job-waiting"), active ? job.waiting : null);
  say(byId("job-notes"), job.notes.join("\n"));
  say(byId("job-error"), sentence(job.error));

  const progress = byId("job-progress");
  progress.hidden = !active;
  if (job.progress) progress.value = job.progress;
  else progress.removeAttribute("value");

  byId("job-counts").hidden = job.state === "failed" && !job.counts.done;
  byId("job-counts").replaceChildren(
    ...Object.entries(COUNTS).map(([name, label]) =>
      el("div", {}, el("dt", {}, label), el("dd", {}, number(job.counts[name]))),
    ),
  );
  byId("downloads").hidden = active || !job.counts.done;
  byId("retry-job").hidden = !(job.state === "failed" && hooks.resend);
  byId("retry-hint").hidden = !needsColumns(job);
  byId("cancel-job").hidden = !active;
  byId("delete-job").hidden = active;
  byId("corpus").hidden = !topics.length;
  drawCorpus(byId("corpus-chart"), topics);
}

/** Run an action on the job on show when its button is pressed, and show why if it fails. */
function onPress(button, action) {
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    say(byId("action-error"), null);
    try {
      await action(current);
    } catch (error) {
      say(byId("action-error"), error.message);
    }
    button.ariaBusy = null;
  });
}

for (const button of byId("downloads").querySelectorAll("button")) {
  onPress(button, (job) => {
    const partial = job.state !== "succeeded";
    const name = `${jobName(job).replace(/\.\w+$/, "")}-topics${partial ? "-partial" : ""}`;
    // Without a byte-order mark, Excel on Windows garbles a CSV file.
    const query = { format: button.value, partial, bom: button.value === "csv" };
    return download(job.id, query, `${name}.${button.value}`);
  });
}
onPress(byId("retry-job"), () => hooks.resend());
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
