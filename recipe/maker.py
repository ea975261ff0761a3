"""From the sources and the graph to the starter's tables."""

from functools import cached_property
from pathlib import Path

from recipe import sources, tables, vocabulary
from recipe.anchors import anchors_of, plausible
from recipe.entries import gather_entries
from recipe.judges import LANGUAGE_MODELS, LARGE_MODEL, SMALL_MODEL, Expectation, Likeness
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
        self._embedders = Embedder(LARGE_MODEL, cache), Embedder(SMALL_MODEL, cache)
        anchors = anchors_of(articles, redirects, wordnet)
        self._anchors = plausible(anchors, articles, self._embedders[0])
        words = vocabulary.single_words(wordnet, titles)
        words += vocabulary.set_phrases(wordnet, articles, titles, redirects)
        self.entries = gather_entries(words, categories, articles, self._anchors, wordnet)
        self._relations = Relations(self.entries, len(categories), articles, wordnet)

    def write(self, folder: Path) -> None:
        self.write_words(folder)
        self.write_vectors(folder)
        tables.write_graph(folder, self.categories)

    def write_words(self, folder: Path) -> None:
        """The categories of words and articles."""
        entries, categories, relations = self.entries, self.categories, self._relations
        likeness = Likeness(entries, categories, self.articles, relations, self._embedders)
        placer = WordPlacer(entries, relations, likeness, self._expectations, self._wordnet)
        tables.write_table(folder, "words", tables.word_rows(entries, placer.weights(), categories))
        memberships = article_categories(entries, categories, relations, likeness)
        tables.write_articles(folder, self.articles, memberships, self._anchors, categories)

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
