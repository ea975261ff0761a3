// One job, watched until it ends: its progress and its chart.

import { firstRows, getJob, getSummary } from "./api.js";
import { refreshModels } from "./chooser.js";
import { drawCorpus } from "./corpus-chart.js";
import { byId, describe, el, say, showState } from "./dom.js";
import { duration, languageName, moment, number, percent, sentence } from "./format.js";
import { jobFacts } from "./job-options.js";
import { earlierSummary, showReview } from "./review.js";

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 1000;
const ROWS_SEARCHED = 500; // For a row that shows what went wrong.
const ADVICE = /(?:: (?:choose|name it) with| for) --|; if it is/;
const STATES = {
  queued: "Queued",
  running: "Running",
  succeeded: "Done",
  failed: "Failed",
  cancelled: "Cancelled",
};
const COUNTS = { done: "Documents", ok: "With a topic", no_evidence: "No evidence", error: "Errors" };
const QUESTIONS = {
  sheet: ["Which sheet has the documents?", "radio"],
  text_field: ["Which columns have the text?", "checkbox"],
  id_field: ["Which column has the ids?", "radio"],
  keep: ["Which columns should the results keep?", "checkbox"],
};

let watching = null;
let current = null;
let onEnd;

export const isActive = (job) => job.state === "queued" || job.state === "running";
export const jobName = (job) => job.name || `Job ${job.id}`;

export const jobOnShow = () => current;

/** Why a job that ran to its end is of no use, if that is so: a word for its badge, and more. */
function emptiness({ state, counts: { done, ok, error, no_evidence } }) {
  if (state !== "succeeded" || ok) return [];
  if (!done) return ["No rows", "The file holds no documents. It may have only a header, or empty lines."];
  if (!no_evidence) return ["Only errors", "No row could be read, so none has a topic."];
  const unread = error ? "Some rows could not be read, and the others have" : "The texts have";
  return [
    "No evidence",
    `No row got a topic. ${unread} nothing that points to these topics. ` +
      "Check that the right column was read, and that its language is known.",
  ];
}

export function showBadge(badge, job, { progress = true } = {}) {
  const measured = progress && job.state === "running" && job.progress;
  const [empty] = emptiness(job);
  badge.className = `badge ${empty ? "empty" : job.state}`;
  say(badge, measured ? percent(job.progress) : (empty ?? STATES[job.state]));
}

export const stopWatching = () => watching?.abort();

export function showJob(id, whenEnded) {
  stopWatching();
  onEnd = whenEnded;
  current = null;
  byId("job-body").hidden = byId("review").hidden = true;
  byId("confirm-delete").close();
  byId("corpus-chart").replaceChildren();
  for (const notice of ["job-problem", "action-error", "action-state", "row-error"]) say(byId(notice), null);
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
      const charted = job.options.method && job.counts.done > 0;
      const summary = charted ? await getSummary(id, signal) : { topics: [], languages: {}, sample: [] };
      const earlier = job.state === "succeeded" ? await earlierSummary(job, signal) : null;
      signal.throwIfAborted();
      const first = !current;
      render(job, summary, earlier);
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
  onEnd();
  if (job.kind === "learn") refreshModels();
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

function render(job, summary, earlier) {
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
  // With a choice, the message's advice for the command line is left out.
  say(byId("job-error"), sentence(job.choice ? job.error.split(ADVICE)[0] : job.error));
  say(byId("job-outcome"), emptiness(job)[1]);
  const languages = Object.entries(summary.languages).map(([code, rows]) => `${languageName(code)} ${number(rows)}`);
  describe(byId("job-settings"), { ...jobFacts(job), Rows: languages.join(", ") });
  showChoice(job.choice);

  const progress = byId("job-progress");
  progress.hidden = !active;
  if (job.progress) progress.value = job.progress;
  else progress.removeAttribute("value");

  byId("job-counts").hidden = job.state === "failed" && !job.counts.done;
  const counts = Object.entries(COUNTS).map(([name, label]) => [label, number(job.counts[name])]);
  describe(byId("job-counts"), Object.fromEntries(counts));
  byId("downloads").hidden = active || !job.counts.done;
  byId("retry-job").hidden = job.state !== "failed" && !emptiness(job).length;
  byId("save-topics").hidden = byId("use-topics").hidden = !(job.kind === "discover" && summary.report);
  byId("cancel-job").hidden = !active;
  byId("delete-job").hidden = active;
  byId("corpus").hidden = !summary.topics.length;
  drawCorpus(byId("corpus-chart"), summary, earlier);
  if (job.state === "succeeded") showReview(job, summary, earlier);
}

/** The file's own sheets or columns, to pick from. */
function showChoice(choice) {
  byId("choice").hidden = !choice;
  if (!choice) return byId("choice").replaceChildren();
  const [question, type] = QUESTIONS[choice.option];
  const box = (value) => el("input", { type, name: choice.option, value });
  const boxes = choice.choices.map((value) => el("label.check", {}, box(value), el("bdi", {}, value)));
  byId("choice").replaceChildren(el("legend", {}, question), ...boxes);
}
