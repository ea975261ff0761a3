"""From the sources and the graph to the starter's tables."""

from functools import cached_property
from pathlib import Path

from recipe import sources, tables, vocabulary
from recipe.anchors import anchors_of, plausible
from recipe.entries import gather_entries
from recipe.judges import (
    LANGUAGE_MODELS,
    LARGE_MODEL,
    SMALL_MODEL,
    Expectation,
    Likeness,
)
from recipe.names.catalogue import Catalogue, rows_of
from recipe.names.placement import Core, Placer
from recipe.names.tables import write_articles
from recipe.names.terms import titled_terms
from recipe.names.written import written_names
from recipe.placement import WordPlacer, article_categories
from recipe.relations import Relations
from recipe.taxonomy import Category
from recipe.teacher import Embedder, Predictor
from recipe.vectors import VectorMaker
from recipe.wordnet import WordNet
from topicwalk.pack import vectors


class TableMaker:
    """It keeps what no fitted constant changes, so that tables can be written again and again."""

    def __init__(self, categories: list[Category], cache: Path) -> None:
        self.categories, self._cache = categories, cache
        self._wordnet = wordnet = WordNet(sources.wordnet_folder(cache))
        self.articles = articles = sources.vital_articles(cache)
        titles, redirects = sources.dbpedia_titles(cache), sources.dbpedia_redirects(cache)
        self._titles, self._redirects = titles, redirects
        self._embedders = Embedder(LARGE_MODEL, cache), Embedder(SMALL_MODEL, cache)
        anchors = anchors_of(articles, redirects, wordnet)
        self._anchors = plausible(anchors, articles, self._embedders[0])
        words = vocabulary.single_words(wordnet, titles)
        words += vocabulary.set_phrases(wordnet, articles, titles, redirects)
        self.entries = gather_entries(words, categories, articles, self._anchors, wordnet)
        self._relations = Relations(self.entries, len(categories), articles, wordnet)

    def write(self, folder: Path, sections: Path, counts: Path) -> None:
        self.write_words(folder)
        self.write_articles(folder, sections, counts)
        self.write_vectors(folder)
        tables.write_graph(folder, self.categories)

    def write_words(self, folder: Path) -> None:
        placer = WordPlacer(
            self.entries, self._relations, self._likeness(), self._expectations, self._wordnet
        )
        rows = tables.word_rows(self.entries, placer.weights(), self.categories)
        tables.write_table(folder, "words", rows)

    def write_articles(self, folder: Path, sections: Path, counts: Path) -> None:
        """It reads the table of words in the folder."""
        listed = {title: section for _, title, section in rows_of(sections)}
        listed = dict.fromkeys((article.title for article in self.articles), "") | listed
        written = list(written_names())
        catalogue = Catalogue(counts, listed, self._redirects, written)
        terms = titled_terms(self.categories, catalogue, self._titles, self._redirects)
        placer = Placer(
            catalogue.titles,
            catalogue.sections,
            self.core(folder),
            self.categories,
            self._embedders,
        )
        write_articles(folder, catalogue, placer.place(), self._anchors, written, terms)

    def core(self, folder: Path) -> Core:
        likeness = self._likeness()
        memberships = article_categories(self.entries, self.categories, self._relations, likeness)
        words = tables.read_words(folder, self.categories)
        return Core(self.articles, memberships.sign(), likeness.categories, *words)

    def _likeness(self) -> Likeness:
        return Likeness(
            self.entries, self.categories, self.articles, self._relations, self._embedders
        )

    def write_vectors(self, folder: Path) -> None:
        self._vectors.table().save(folder / vectors.FILE)

    @cached_property
    def _expectations(self) -> list[Expectation]:
        predictors = [Predictor(name, end, self._cache) for name, end in LANGUAGE_MODELS.items()]
        return [Expectation(self.entries, self.categories, each) for each in predictors]

    @cached_property
    def _vectors(self) -> VectorMaker:
        words = [self.entries[number].spelling for number in tables.listed(self.entries)]
        return VectorMaker(words, self._wordnet.examples(), self._embedders[0])
