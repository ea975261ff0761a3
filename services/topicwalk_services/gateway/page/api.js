// The gateway's HTTP API. Addresses are relative, so the page works under a proxy's path prefix.

import { el } from "./dom.js";
import { sentence } from "./format.js";

const KEY_ITEM = "topicwalk.key";
const LONGEST_QUERY = 4000;
const UNREACHABLE = "The server cannot be reached. Check your connection and that it is running.";

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export const key = {
  get: () => sessionStorage.getItem(KEY_ITEM),
  set: (value) => sessionStorage.setItem(KEY_ITEM, value),
  forget: () => sessionStorage.removeItem(KEY_ITEM),
};

const authorization = () => (key.get() ? { Authorization: `Bearer ${key.get()}` } : {});

function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().filter(Boolean).map((value) => [name, value]),
  );
  return `v1/${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

/** A proxy in front of the gateway may answer without a problem document. */
function refusal(status, problem) {
  if (status === 401) window.dispatchEvent(new Event("key-needed"));
  return new ApiError(sentence(problem?.detail) ?? `The server answered with error ${status}.`, status);
}

async function request(method, path, { query, body, signal } = {}) {
  const isJson = body && !(body instanceof Blob);
  const headers = { ...authorization(), ...(isJson && { "Content-Type": "application/json" }) };
  const settings = { method, headers, signal, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(address(path, query), settings).catch((error) => {
    throw signal?.aborted ? error : new ApiError(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  window.dispatchEvent(new Event("reached"));
  return response;
}

const json = async (...given) => (await request(...given)).json();
const job = (id) => `jobs/${encodeURIComponent(id)}`;

export const getTopics = (query, signal) => json("GET", "topics", { query, signal });
export const interpret = (body, signal) => json("POST", "topics", { body, signal });
export const readTopicsFile = (file, pack) =>
  json("POST", "topics/file", { body: file, query: { filename: file.name, pack } });
export const discoveredFile = async (id) => (await request("GET", `${job(id)}/topics`)).blob();
export const listModels = () => json("GET", "models");
export const classify = (body, signal) => json("POST", "classify", { body, signal });
export const listJobs = (query) => json("GET", "jobs", { query });
export const getJob = (id, signal) => json("GET", job(id), { signal });
export const getSummary = (id, signal) => json("GET", `${job(id)}/summary`, { signal });
export const cancelJob = (id) => json("POST", `${job(id)}/cancel`);
export const deleteJob = (id) => request("DELETE", job(id));

export async function firstRows(id, limit, signal) {
  const query = { limit, partial: true };
  const lines = await (await request("GET", `${job(id)}/results`, { query, signal })).text();
  return lines.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

/** Start a job. Unlike fetch, XMLHttpRequest tells how far an upload has come. */
export function upload(file, options, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    // Options in the address are checked before the file travels. Long ones go in a form.
    const form = new FormData();
    form.append("options", JSON.stringify(options));
    form.append("file", file);
    const isShort = encodeURIComponent(form.get("options")).length < LONGEST_QUERY;
    sending.open("POST", address("jobs", { options: isShort && form.get("options"), filename: file.name }));
    sending.responseType = "json";
    const headers = { ...authorization(), ...(isShort && { "Content-Type": "application/octet-stream" }) };
    Object.entries(headers).forEach((header) => sending.setRequestHeader(...header));
    sending.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
    sending.onload = () => {
      if (sending.status === 202) resolve(sending.response);
      else reject(refusal(sending.status, sending.response));
    };
    sending.onerror = () => reject(new ApiError(`The file could not be sent. ${UNREACHABLE}`));
    sending.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => sending.abort());
    sending.send(isShort ? file : form);
  });
}

/** A link lets the browser stream to disk. It cannot carry a key, or show Excel's long silence. */
export async function download(id, query, filename) {
  const path = `${job(id)}/results`;
  if (key.get() || query.format === "xlsx") {
    return saveBlob(await (await request("GET", path, { query })).blob(), filename);
  }
  // A link would not show why the server refuses, so ask for one row first.
  await request("GET", path, { query: { ...query, limit: 1 } });
  el("a", { download: filename, href: address(path, query) }).click();
}

export function saveBlob(blob, filename) {
  const link = el("a", { download: filename, href: URL.createObjectURL(blob) });
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  link.click();
}
