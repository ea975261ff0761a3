// The paths worth showing, and their form as a list.

import { el } from "./dom.js";
import { percent } from "./format.js";

const MOST_PATHS = 12;
const WEAKEST = 0.04; // Of the strongest path's share.

const REASONS = {
  subject: (via) => `shares the subject ${via}`,
  vectors: (via) => `like “${via}”`,
  words: () => "a word of the topic",
  learned: () => "learned",
};

/** What lies between a phrase and its topic: categories, or another reason. */
export function stepsOf({ path, source, via }) {
  return source in REASONS ? [REASONS[source](via)] : path.slice(0, -1);
}

/** The strongest paths in the order of their topics. A topic's best goes before any other. */
export function strongestPaths(topics, entities) {
  const articles = new Map(entities.map(({ text, article }) => [text, article]));
  const all = topics.flatMap((topic) =>
    topic.evidence.slice(0, MOST_PATHS).map((evidence, rank) => {
      const { text, share } = evidence;
      const steps = stepsOf(evidence);
      return { text, share, topic, steps, article: articles.get(text), best: rank === 0 };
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

function listItem({ text, share, topic, steps, article }) {
  const telling = article && !text.toLowerCase().startsWith(article.toLowerCase());
  const all = [...(telling ? [`article “${article}”`] : []), ...steps, topic.name];
  return el(
    "li",
    {},
    el("mark", {}, el(article ? "bdi.entity" : "bdi", {}, text)),
    el("span.hint.steps", {}, all.join("\u00a0› ")),
    el("span.hint.value", {}, percent(share)),
  );
}
