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

/** The server's messages start in lower case. A name at the start stays as it is. */
export const sentence = (text) => text?.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
