// The paths worth showing, and their form as a list.

import { el } from "./dom.js";
import { percent } from "./format.js";

const MOST_PATHS = 12;
const WEAKEST = 0.04; // Of the strongest path's share.

/** The strongest paths in the order of their topics. A topic's best goes before any other. */
export function strongestPaths(topics, entities) {
  const articles = new Map(entities.map(({ text, article }) => [text, article]));
  const all = topics.flatMap((topic) =>
    topic.evidence.slice(0, MOST_PATHS).map(({ text, share, path }, rank) => {
      const categories = path.slice(0, -1);
      return { text, share, topic, categories, article: articles.get(text), best: rank === 0 };
    }),
  );
  const floor = topics.length > 1 ? WEAKEST * Math.max(...all.map(({ share }) => share)) : 0;
  const kept = all
    .filter(({ share }) => share >= floor)
    .sort((a, b) => b.best - a.best || b.share - a.share)
    .slice(0, MOST_PATHS);
  return all.filter((path) => kept.includes(path));
}

export function listPaths(paths) {
  return [...new Set(paths.map(({ topic }) => topic))].map((topic) =>
    el(
      `section.${topic.colour}`,
      {},
      el("h4", {}, el("bdi", {}, topic.name), el("span.value", {}, percent(topic.score))),
      el("ul", {}, ...paths.filter((path) => path.topic === topic).map(listItem)),
    ),
  );
}

function listItem({ text, share, topic, categories, article }) {
  const telling = article && !text.toLowerCase().startsWith(article.toLowerCase());
  const steps = [...(telling ? [`article “${article}”`] : []), ...categories, topic.name];
  return el(
    "li",
    {},
    el("mark", {}, el(article ? "bdi.entity" : "bdi", {}, text)),
    el("span.hint.steps", {}, steps.join("\u00a0› ")),
    el("span.hint.value", {}, percent(share)),
  );
}
