// The text with its entities underlined, and each telling phrase in the colour of its topic.

import { el } from "./dom.js";
import { stepsOf } from "./paths.js";
import { number } from "./format.js";

const MOST_CHARACTERS = 20_000;
const MOST_PHRASES = 150;
const WEAKEST = 0.04; // Of the strongest phrase's share.
const SPACED_LETTER =
  "(?![\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Thai}])[\\p{L}\\p{M}\\p{N}]";
const INSIDE_WORD = new RegExp(`(?<=${SPACED_LETTER})(?=${SPACED_LETTER})`, "uy");

export function markText(whole, entities, topics) {
  const characters = Array.from(whole.slice(0, 2 * MOST_CHARACTERS)).slice(0, MOST_CHARACTERS);
  const text = characters.join("");
  // Entities count code points, and JavaScript counts UTF-16 units.
  const offsets = [0];
  for (const character of characters) offsets.push(offsets.at(-1) + character.length);
  const linked = entities
    .filter(({ end }) => end <= characters.length)
    .map(({ start, end, article }) => ({ start: offsets[start], end: offsets[end], article }));

  const cut = text.length < whole.length;
  return {
    content: render(text, linked, occurrences(text, tellingPhrases(topics, entities), linked)),
    note: cut ? `Showing the first ${number(MOST_CHARACTERS)} characters. The whole text counts.` : null,
  };
}

/** Each phrase once, with the topic that it gave most to. */
function tellingPhrases(topics, entities) {
  const all = topics
    .flatMap((topic) => topic.evidence.map((evidence) => ({ ...evidence, topic })))
    .sort((a, b) => b.share - a.share);
  const phrases = new Map();
  for (const phrase of all) {
    if (phrases.size === MOST_PHRASES || phrase.share < WEAKEST * all[0].share) break;
    if (!phrases.has(phrase.text)) phrases.set(phrase.text, phrase);
  }
  // Evidence quotes one spelling for all the mentions of an article.
  const ofArticle = new Map();
  for (const { text, article } of entities) {
    if (phrases.has(text)) ofArticle.set(article, phrases.get(text));
    else if (ofArticle.has(article)) phrases.set(text, { ...ofArticle.get(article), text });
  }
  return [...phrases.values()];
}

/** Evidence has no positions, so its phrases are looked for as whole words, the longest first. */
function occurrences(text, phrases, linked) {
  const taken = new Uint8Array(text.length);
  const insideEntity = new Uint8Array(text.length + 1);
  for (const { start, end } of linked) insideEntity.fill(1, start + 1, end);
  const isEdge = (at) => {
    INSIDE_WORD.lastIndex = at;
    return !insideEntity[at] && !INSIDE_WORD.test(text);
  };
  const found = [];
  for (const phrase of phrases.sort((a, b) => b.text.length - a.text.length)) {
    for (let start = -1; (start = text.indexOf(phrase.text, start + 1)) >= 0; ) {
      const end = start + phrase.text.length;
      if (isEdge(start) && isEdge(end) && !taken.subarray(start, end).includes(1)) {
        taken.fill(1, start, end);
        found.push({ start, end, phrase });
      }
    }
  }
  return found;
}

/** A phrase may hold entities. Of spans that overlap in any other way, the first is shown. */
function render(text, linked, found) {
  const inOrder = (spans) => spans.sort((a, b) => a.start - b.start || b.end - a.end);
  const fill = (parent, from, to, spans) => {
    let at = from;
    for (const span of spans) {
      if (span.start < at || span.end > to) continue;
      parent.append(text.slice(at, span.start), span.phrase ? mark(span) : entity(span));
      at = span.end;
    }
    parent.append(text.slice(at, to));
    return parent;
  };
  const entity = ({ start, end, article }) =>
    el("span.entity", { title: `Article: ${article}` }, text.slice(start, end));
  const mark = ({ start, end, phrase }) => {
    const title = [...stepsOf(phrase), phrase.topic.name].join(" › ");
    return fill(el(`mark.${phrase.topic.colour}`, { title }), start, end, linked);
  };
  return fill(new DocumentFragment(), 0, text.length, inOrder([...found, ...inOrder(linked)]));
}
