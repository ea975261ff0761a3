// Starts the page, and shows the view that the address names: #text, #files or #files/JOB.

import { key } from "./api.js";
import { fillChooser } from "./chooser.js";
import { byId, say } from "./dom.js";
import { enterFiles, leaveFiles } from "./files-view.js";
import { enterText } from "./text-view.js";

let connected = false;

function show(id) {
  for (const view of ["text-view", "files-view", "key-form", "offline", "starting"]) {
    byId(view).hidden = view !== id;
  }
  byId("text-link").ariaCurrent = id === "text-view" ? "page" : null;
  byId("files-link").ariaCurrent = id === "files-view" ? "page" : null;
  if (id !== "files-view") leaveFiles();
}

function route() {
  if (!connected) return;
  const [view, job] = location.hash.slice(1).split("/");
  if (view === "files") {
    show("files-view");
    enterFiles(job);
  } else {
    show("text-view");
    enterText();
  }
}

async function connect() {
  try {
    await fillChooser();
  } catch (error) {
    if (error.status === 401) return;
    say(byId("offline-error"), error.message);
    show("offline");
    return;
  }
  connected = true;
  byId("forget-key").hidden = !key.get();
  route();
}

window.addEventListener("hashchange", route);
window.addEventListener("key-needed", () => {
  if (key.get()) say(byId("key-error"), "The server did not accept that key.");
  connected = false;
  key.forget();
  byId("forget-key").hidden = true;
  show("key-form");
  byId("key").focus();
});
byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  key.set(byId("key").value.trim());
  byId("key").value = "";
  say(byId("key-error"), null);
  connect();
});
byId("forget-key").addEventListener("click", () => {
  sessionStorage.clear(); // The next key's owner must not see this one's work.
  location.reload();
});
byId("reconnect").addEventListener("click", connect);

connect();
