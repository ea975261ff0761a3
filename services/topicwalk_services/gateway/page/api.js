// The gateway's HTTP API. Addresses are relative, so the page works under a proxy's path prefix.

import { el } from "./dom.js";
import { sentence } from "./format.js";

const KEY_ITEM = "topicwalk.key";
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
  const headers = { ...authorization(), ...(body && { "Content-Type": "application/json" }) };
  const settings = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(address(path, query), settings).catch((error) => {
    throw signal?.aborted ? error : new ApiError(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

const json = async (...given) => (await request(...given)).json();
const job = (id) => `jobs/${encodeURIComponent(id)}`;

export const getTopics = (query, signal) => json("GET", "topics", { query, signal });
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
export function upload(file, query, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", address("jobs", { ...query, filename: file.name }));
    sending.responseType = "json";
    const headers = { ...authorization(), "Content-Type": "application/octet-stream" };
    Object.entries(headers).forEach((header) => sending.setRequestHeader(...header));
    sending.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
    sending.onload = () => {
      if (sending.status === 202) resolve(sending.response);
      else reject(refusal(sending.status, sending.response));
    };
    sending.onerror = () => reject(new ApiError(`The file could not be sent. ${UNREACHABLE}`));
    sending.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => sending.abort());
    sending.send(file);
  });
}

/** A link lets the browser stream to disk, but cannot carry a key. */
export async function download(id, query, filename) {
  const path = `${job(id)}/results`;
  const link = el("a", { download: filename, href: address(path, query) });
  if (key.get()) {
    link.href = URL.createObjectURL(await (await request("GET", path, { query })).blob());
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } else {
    // A link would not show why the server refuses, so ask for one row first.
    await request("GET", path, { query: { ...query, limit: 1 } });
  }
  link.click();
}
