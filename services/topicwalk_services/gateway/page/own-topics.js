// The field in which users type or paste topics of their own.

import { getTopics } from "./api.js";
import { byId, el } from "./dom.js";
import { commaSeparated, unnumbered } from "./format.js";
import { recall, save } from "./saved.js";

const SUGGESTIONS = 8;
const TYPING_PAUSE = 150;

const input = byId("topic-input");
let own = recall("own", []);
let suggesting;

/** With what has been typed and not yet entered. */
export function ownTopics({ typed = false } = {}) {
  if (typed) addTyped();
  return own;
}

const announce = () => byId("own-topics").dispatchEvent(new Event("edit"));

function render() {
  save("own", own);
  byId("topic-chips").replaceChildren(...own.map(chip));
}

function chip(name) {
  const button = el("button", { type: "button", ariaLabel: `Remove ${name}` }, "×");
  button.addEventListener("click", () => remove(name));
  return el("li.chip", {}, el("bdi", {}, name), button);
}

function remove(name) {
  own = own.filter((other) => other !== name);
  render();
  input.focus();
  announce();
}

function add(names) {
  for (const name of unnumbered(names)) {
    if (!own.some((other) => other.toLowerCase() === name.toLowerCase())) own = [...own, name];
  }
  input.value = "";
  byId("topic-matches").replaceChildren();
  render();
}

/** Commas separate topics, except in the name of a category that was offered. */
function addTyped() {
  const offered = [...byId("topic-matches").options].some(({ value }) => value === input.value);
  add(offered ? [input.value] : commaSeparated(input.value));
}

async function suggest() {
  const typed = input.value;
  if (typed.trim().length < 2) return;
  // Suggestions are a convenience. If the server is down, the next classification says so.
  const query = { q: typed, limit: SUGGESTIONS, pack: byId("pack").value };
  const { matches } = await getTopics(query).catch(() => ({ matches: [] }));
  if (input.value !== typed) return;
  byId("topic-matches").replaceChildren(...matches.map(({ name }) => new Option(name)));
}

input.addEventListener("input", (event) => {
  clearTimeout(suggesting);
  const picked = !event.inputType || event.inputType === "insertReplacementText";
  if (picked && [...input.list.options].some(({ value }) => value === input.value)) {
    addTyped();
    announce();
  } else {
    suggesting = setTimeout(suggest, TYPING_PAUSE);
  }
});
input.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    addTyped();
    announce();
  } else if (event.key === "Backspace" && !input.value && own.length && !event.repeat) {
    remove(own.at(-1));
  }
});
input.addEventListener("paste", (event) => {
  // Word and Excel put a tab after the number of an item.
  const pasted = event.clipboardData.getData("text").replace(/^\s*(?:\d{1,3}[.)]?|[•*-])\t/gm, "");
  const lines = pasted.split(/[\r\n\t]+/).map((line) => line.trim());
  if (lines.filter(Boolean).length < 2) return;
  event.preventDefault();
  add(lines.filter(Boolean));
  announce();
});
render();
