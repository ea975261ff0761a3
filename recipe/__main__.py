"""Remakes the starter pack's tables from their sources."""

import argparse
import sys
from pathlib import Path

import platformdirs

from recipe import sources, tables, taxonomy, vocabulary
from recipe.anchors import anchors_of, plausible
from recipe.entries import gather_entries
from recipe.judges import LANGUAGE_MODELS, LARGE_MODEL, SMALL_MODEL, Expectation, Likeness
from recipe.placement import WordPlacer, article_categories
from recipe.relations import Relations
from recipe.teacher import Embedder, Predictor
from recipe.wordnet import WordNet
from topicwalk.pack.starter import TABLES


def make_tables(categories: list[taxonomy.Category], cache: Path, folder: Path) -> None:
    wordnet = WordNet(sources.wordnet_folder(cache))
    articles = sources.vital_articles(cache)
    titles, redirects = sources.dbpedia_titles(cache), sources.dbpedia_redirects(cache)
    embedders = Embedder(LARGE_MODEL, cache), Embedder(SMALL_MODEL, cache)

    anchors = plausible(anchors_of(articles, redirects, wordnet), articles, embedders[0])
    words = vocabulary.single_words(wordnet, titles)
    phrases = vocabulary.set_phrases(wordnet, articles, titles, redirects)
    entries = gather_entries(words + phrases, categories, articles, anchors, wordnet)
    relations = Relations(entries, len(categories), articles, wordnet)

    likeness = Likeness(entries, categories, articles, relations, embedders)
    predictors = [Predictor(name, ending, cache) for name, ending in LANGUAGE_MODELS.items()]
    expectations = [Expectation(entries, categories, predictor) for predictor in predictors]
    weights = WordPlacer(entries, relations, likeness, expectations, wordnet).weights()
    memberships = article_categories(entries, categories, relations, likeness)

    tables.write_table(folder, "words", tables.word_rows(entries, weights, categories))
    tables.write_articles(folder, articles, memberships, anchors, categories)
    tables.write_graph(folder, categories)
    print(f"{len(categories):,} categories, {len(articles):,} articles, {len(entries):,} words")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
    cache = platformdirs.user_cache_path("topicwalk-recipe")
    parser.add_argument("--cache", type=Path, default=cache, help="for sources and vectors")
    parser.add_argument("--output", type=Path, default=TABLES, help="the folder for the tables")
    arguments = parser.parse_args()
    categories = taxonomy.read_categories()
    if faults := list(taxonomy.faults(categories)):
        sys.exit("Mend recipe/graph first:\n" + "\n".join(faults))
    for folder in (arguments.cache, arguments.output):
        folder.mkdir(parents=True, exist_ok=True)
    make_tables(categories, arguments.cache, arguments.output)


if __name__ == "__main__":
    main()
