"""The order of the steps, and the arrays that each one writes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from topicwalk.csr import Csr
from topicwalk.errors import PackError
from topicwalk.language_codes import ENGLISH, known_code
from topicwalk.pack.arrays import ArrayWriter
from topicwalk.pack.names import Names
from topicwalk.pack.pack import ORDINARY, TELLING, WORD, Pack
from topicwalk.pack.steps.candidates import choose_candidates
from topicwalk.pack.steps.derived_words import derived_words
from topicwalk.pack.steps.pages import Articles, Categories, known_pairs, read_pages
from topicwalk.pack.steps.phrases import TITLE, article_kinds, gather_phrases
from topicwalk.pack.steps.roots import choose_root, descend, offer_roots
from topicwalk.pack.steps.senses import article_senses, subject_words
from topicwalk.pack.steps.titles import joined
from topicwalk.pack.steps.vectors import inherited_vectors, listed_vectors
from topicwalk.pack.steps.words import Words, inherit_words, listed_words, number_words
from topicwalk.pack.tables import Tables
from topicwalk.pack.vectors import VectorTable
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.lexicon import LexiconBuilder

CATEGORIES_PER_WORD = 1_000  # A word that names more says nothing by the rest.
# Shares are of at least so many articles or words. A topic with half of a taxonomy's ten terms is
# no large topic, whose evidence would count for little.
LEAST_MASS = 5_000


class Compiler:
    def __init__(
        self,
        tables: Tables,
        writer: ArrayWriter,
        language: str,
        vocabulary: Pack | VectorTable | None,
        progress: Callable[[str], None] | None,
    ) -> None:
        """`vocabulary` is the starter to inherit from, or for the starter itself its vectors."""
        self._tables = tables
        self._writer = writer
        self._language = language
        self._starter = vocabulary if isinstance(vocabulary, Pack) else None
        self._vectors = vocabulary if isinstance(vocabulary, VectorTable) else None
        self._report = progress or (lambda step: None)
        self._lexicon = LexiconBuilder()
        self._facts: dict[str, Any] = {}

    def run(self, root_name: str | None, min_reach: float) -> dict[str, Any]:
        """Write every array, and return what the manifest says about them."""
        self._report("Reading categories and articles")
        categories, articles = read_pages(self._tables)
        self._report("Building the category graph")
        root = self._find_root(categories, articles, root_name, min_reach)
        size = self._write_graph(categories)
        self._write_articles(articles, categories, size)
        if "concepts" in self._tables:
            self._write_concepts(categories)
        self._report("Weighing words")
        words = self._read_words(articles, categories, root)
        self._report("Weighing phrases")
        self._write_phrases(articles, categories, words, size)
        self._report("Saving")
        self._writer.add("alphabet", current_alphabet())
        return self._facts

    def _find_root(
        self, categories: Categories, articles: Articles, name: str | None, min_reach: float
    ) -> int:
        names, parents = categories.names, categories.parents
        children = parents.transposed(parents.size)
        root = choose_root(name, names, parents, children)
        categories.maintenance[root] = False
        below = np.zeros(parents.size, bool)
        below[descend(children, root)[0]] = True
        members = articles.memberships
        categorized = members.lengths() > 0
        reaching = (members.where(below[members.targets]).lengths() > 0)[categorized]
        for kind, reached in (("categories", below), ("categorized articles", reaching)):
            if reached.sum() < min_reach * len(reached):
                raise PackError(
                    f"only {reached.sum():,} of {len(reached):,} {kind} reach the root "
                    f"{names[root]!r}: the input is incomplete, or another --root is needed. "
                    + offer_roots(names, parents, children)
                )
        self._facts.update(
            root=names[root],
            reach=round(float(below.mean()), 4),
            article_reach=round(int(reaching.sum()) / max(len(reaching), 1), 4),
            categories=len(names),
            edges=len(parents.targets),
        )
        self._writer.add("root", np.array([root]))
        return root

    def _write_graph(self, categories: Categories) -> int:
        """The starter's graph goes beside the pack's own, for the inherited words to walk."""
        parents, maintenance = categories.parents, categories.maintenance
        aliases, alias_targets = categories.aliases, categories.alias_targets
        inherited = Names.of(Strings.from_list([]))
        if starter := self._starter:
            first, inherited = parents.size, starter.categories
            shifted = starter.parents._replace(targets=starter.parents.targets + first)
            parents = parents.followed_by(shifted)
            maintenance = np.concatenate([maintenance, starter.maintenance])
            aliases = Strings.concatenate([aliases, starter.aliases])
            alias_targets = np.concatenate([alias_targets, starter.alias_targets + first])
        categories.names.save(self._writer, "categories")
        categories.hidden.save(self._writer, "hidden")
        inherited.save(self._writer, "inherited")
        Names.of(aliases).save(self._writer, "aliases")
        self._writer.add("alias_targets", alias_targets)
        self._writer.add("twins", categories.names.find_all(inherited))
        self._writer.add("parents", parents)
        self._writer.add("children", parents.transposed(parents.size))
        self._writer.add("maintenance", maintenance)
        return parents.size

    def _write_concepts(self, categories: Categories) -> None:
        """A thesaurus's id and definition of each category."""
        for column in ("id", "description"):
            values = [""] * len(categories.names)
            for batch in self._tables.read("concepts"):
                found = categories.catalogue.find(batch.strings("category")).tolist()
                for category, value in zip(found, batch.strings(column), strict=True):
                    if category >= 0:
                        values[category] = value
            self._writer.add(f"concepts.{column}s", Strings.from_list(values))

    def _write_articles(self, articles: Articles, categories: Categories, size: int) -> None:
        Names.of(articles.names).save(self._writer, "articles")
        Names.of(articles.redirects).save(self._writer, "redirects")
        self._writer.add("redirect_targets", articles.redirect_targets)
        self._writer.add("page_ids", articles.page_ids)
        if "wikidata" in self._tables:
            items = np.zeros(len(articles.names) + 1, np.int32)  # The last is for unknown titles.
            for batch in self._tables.read("wikidata"):
                items[articles.catalogue.find(batch.strings("article"))] = batch.items("item")
            self._writer.add("wikidata", items[:-1])
        members = articles.memberships
        self._writer.add("memberships", members)
        topical = members.where(~categories.maintenance[members.targets])
        shares = np.repeat(1 / np.maximum(topical.lengths(), 1), topical.lengths())
        self._write_mass("article_mass", np.bincount(topical.targets, shares, size), LEAST_MASS)

        ends = [
            [articles.catalogue.find(batch.strings(column)) for column in ("source", "target")]
            for batch in self._tables.read("links")
        ]
        sources, targets = joined(end.pop(0) for end in ends), joined(end.pop() for end in ends)
        links = known_pairs(sources, targets, members.size, loops=False)
        self._writer.add("links", links)
        self._facts.update(
            articles=members.size, memberships=len(members.targets), links=len(links.targets)
        )

    def _write_mass(self, name: str, mass: np.ndarray, least: float) -> None:
        self._writer.add(name, (mass / max(mass.sum(), least)).astype(np.float32))

    def _read_words(self, articles: Articles, categories: Categories, root: int) -> Words:
        listed = "words" in self._tables
        if listed:
            batches = listed_words(self._tables, categories.catalogue)
        else:
            batches = derived_words(self._tables, articles, categories, root, self._language)
        words = number_words(batches, self._lexicon)
        if self._starter:
            first, english = len(categories.names), known_code(self._language) == ENGLISH
            return inherit_words(words, self._starter, self._lexicon, first, listed, english)
        return words

    def _write_vectors(
        self, words: Csr, size: int, articles: Articles, categories: Categories
    ) -> np.ndarray:
        """Returns which words have one."""
        numbering = self._lexicon.numbering
        if self._starter:
            vectors = inherited_vectors(self._starter, numbering, words.size)
        elif self._vectors:
            vectors = listed_vectors(self._vectors, self._tables, numbering, words, size)
        else:
            return np.zeros(words.size, bool)
        self._writer.add("vectors", vectors)
        if known_code(self._language) == ENGLISH:
            members = articles.memberships
            topical = members.where(~categories.maintenance[members.targets])
            senses = article_senses(
                articles.names, topical, categories.names, vectors, numbering, not self._starter
            )
            self._writer.add("senses", senses)
            if "anchors" in self._tables:  # A thesaurus's terms mean its own categories alone.
                subjects = self._starter.categories if self._starter else categories.names
                self._writer.add(
                    "subject_words", subject_words(senses, subjects, vectors, numbering)
                )
        return vectors.scales > 0

    def _write_phrases(
        self, articles: Articles, categories: Categories, words: Words, size: int
    ) -> None:
        table = words.categories.strongest(CATEGORIES_PER_WORD)
        self._writer.add("words", table)
        telling = (table.lengths() > 0) | self._write_vectors(table, size, articles, categories)
        least = LEAST_MASS if "words" in self._tables else 1  # Words from a few texts are unsure.
        self._write_mass("word_mass", np.bincount(table.targets, table.weights, size), least)
        kinds = article_kinds(self._tables, articles, categories.names)
        self._writer.add("article_kinds", kinds)
        phrases = gather_phrases(self._tables, articles, words, self._lexicon, self._language)
        candidates = choose_candidates(phrases, kinds)
        named = np.count_nonzero(np.bincount(phrases.phrases))
        self._facts.update(phrases=int(named), words=table.size)
        if "anchors" in self._tables:
            inlinks = np.bincount(
                phrases.articles, phrases.links * (phrases.ways < TITLE), len(kinds)
            )
            self._writer.add("inlinks", inlinks.clip(0, 2**31 - 1).astype(np.int32))
        del phrases
        self._writer.add("candidates", candidates.articles)
        self._writer.add("chances", candidates.chances)

        lexicon = self._lexicon.finish()
        lexicon.flags[: len(candidates.flags)] |= candidates.flags
        word_flags = WORD | TELLING * telling | ORDINARY * words.ordinary
        lexicon.flags[: table.size] |= word_flags.astype(np.uint16)
        self._writer.add("lexicon", lexicon)
