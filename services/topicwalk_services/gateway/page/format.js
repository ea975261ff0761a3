// Numbers, times and lists as people read and type them.

export const number = (value) => Math.round(value).toLocaleString("en");

export const count = (value, one, many = `${one}s`) =>
  `${number(value)} ${Math.round(value) === 1 ? one : many}`;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${number(100 * share)}%`);

export function duration(seconds) {
  if (seconds < 90) return count(Math.max(1, seconds), "second");
  return seconds < 90 * 60 ? count(seconds / 60, "minute") : count(seconds / 3600, "hour");
}

export const moment = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const commaSeparated = (text) =>
  text.split(",").map((part) => part.trim()).filter(Boolean);

const LIST_MARK = /^(?:\(?\d{1,3}[.):](?!\d)\s*|[-*•–]\s+)(?=\S)/;

/** Names without the numbers or bullets of their list. A bare number counts only in a row. */
export function unnumbered(names) {
  const counts = names.length > 1 && names.every((name, at) => name.startsWith(`${at + 1} `));
  return names.map((name) => name.replace(counts ? /^\d+[\s–-]+/ : LIST_MARK, ""));
}

export const languageName = (code) =>
  code === "sh" ? "Serbo-Croatian" : new Intl.DisplayNames("en", { type: "language" }).of(code);

/** The server's messages start in lower case. A name at the start stays as it is. */
export const sentence = (text) => text?.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
