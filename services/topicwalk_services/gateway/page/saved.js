// The user's work, which outlasts a reload. It stays in this tab, and goes when that is closed.

import { byId } from "./dom.js";

export const recall = (name, otherwise) =>
  JSON.parse(sessionStorage.getItem(`topicwalk.${name}`)) ?? otherwise;

export function save(name, value) {
  try {
    sessionStorage.setItem(`topicwalk.${name}`, JSON.stringify(value));
  } catch {
    // It is too large for the browser. An older value must not come back in its place.
    sessionStorage.removeItem(`topicwalk.${name}`);
  }
}

/** Restore these fields, and save them as they change. */
export function keepFields(...ids) {
  for (const field of ids.map(byId)) {
    const property = field.type === "checkbox" ? "checked" : "value";
    field[property] = recall(field.id, field[property]);
    field.addEventListener("input", () => save(field.id, field[property]));
  }
}
