"""A made-up wiki with the size and shape of the English Wikipedia, as SQL dumps and anchor tables.

    python -m benchmarks.synthetic_wiki FOLDER [--scale 0.1]

The starter's categories are its upper levels, and its articles, redirects and anchors are in it
too. All other names are strung together from the starter's words, so real text links in it.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import topicwalk.starter
from benchmarks.synthetic_files import joined, sql_table
from topicwalk.pack.tables import Tables
from topicwalk.sources.files import TEXT, writing_table

ARTICLES, CATEGORIES, MEMBERSHIPS, PHRASES = 7_000_000, 2_500_000, 45_000_000, 20_000_000
REDIRECTS, HIDDEN, DISAMBIGUATIONS, OTHER_PAGES = 6_000_000, 35_000, 0.05, 20_000_000
PARENTS = 2.5
LEVELS = np.array([0.2, 1, 3, 8, 15, 20, 19, 14, 9, 5, 3, 1.5, 0.8, 0.5]) / 100
"""The share of the made-up categories at each depth below the starter's."""
STEP = 1_000_000


def chunks(count):
    return (np.arange(start, min(start + STEP, count)) for start in range(0, count, STEP))


class Wiki:
    """Pages are numbered: categories, hidden categories, articles, redirects, and the rest."""

    def __init__(self, scale):
        self.random = np.random.default_rng(7)
        self.scale = scale
        starter = Tables(Path(topicwalk.starter.__path__[0]) / "tables")
        self.real = {
            name: pa.concat_tables(batch.table for batch in starter.read(name))
            for name in ("categories", "articles", "redirects", "anchors", "phrases", "words")
        }
        words = pc.unique(self.real["words"]["phrase"])
        words = words.filter(pc.match_substring_regex(words, "^[a-z]{3,}$"))
        self.words = words.take(self.random.permutation(len(words)))

        edges = self.real["categories"]
        upper = pc.unique(pa.chunked_array([*edges["parent"].chunks, *edges["child"].chunks]))
        self.upper, self.categories = len(upper), int(CATEGORIES * scale)
        made_up = self.names(0, self.categories - self.upper, "by")
        hidden = joined("Articles needing ", self.names(0, int(HIDDEN * scale) + 1, "or"))
        self.category_names = pa.concat_arrays([upper, made_up, hidden])
        sizes = np.maximum((LEVELS * len(made_up)).astype(int), 1)
        self.bounds = np.concatenate(
            [[0], self.upper + np.cumsum([0, *sizes[:-1]]), [self.categories]]
        )

        known = pc.unique(self.real["articles"]["article"])
        self.known, self.articles = (
            len(known),
            len(known) + int(ARTICLES * scale * (1 + DISAMBIGUATIONS)),
        )
        made_up = self.names(0, self.articles - self.known + int(REDIRECTS * scale))
        self.titles = pa.concat_arrays([known, made_up, *self.real["redirects"]["title"].chunks])
        self.first_article = len(self.category_names)
        self.first_other = self.first_article + len(self.titles)

    def names(self, first, count, middle=None):
        """Distinct names: single words while they last, then two or three words."""
        size, parts = len(self.words), []
        for numbers in chunks(count):
            high, low = np.divmod(numbers + first, size)
            second = joined(" ", self.words.take((high * 7919 + low * 31) % size))
            third = joined(f" {middle or 'of'} ", self.words.take((high + low * 17) % size))
            second = pc.if_else((high > 0) | bool(middle), second, "")
            third = pc.if_else((high % 3 == 2) | bool(middle), third, "")
            parts.append(pc.ascii_capitalize(joined(self.words.take(low), second, third)))
        return pa.concat_arrays([pa.array([], TEXT), *parts])

    def near(self, places, levels, spread):
        """A category on each level, near a place from 0 to 1. Round numbers become large ones."""
        first, size = self.bounds[levels], np.diff(self.bounds)[levels]
        ranks = ((places + self.random.normal(size=len(places)) * spread) % 1 * size).astype(int)
        rounding = (self.random.pareto(1.0, len(places)) + 1).astype(int)
        rounding = 2 ** np.log2(np.minimum(rounding, 1 << 16)).astype(int)
        return first + np.minimum(ranks, size - 1) // rounding * rounding

    def edges(self):
        """One parent in four is in some other field, and one in a hundred lies deeper.

        One edge in a thousand also runs the other way, which makes cycles.
        """
        yield [self._ids(self.real["categories"][column]) for column in ("child", "parent")]
        for children in chunks(self.categories - self.upper):
            children = children + self.upper
            counts = 1 + self.random.poisson(PARENTS - 1, len(children))
            extra = np.ones(counts.sum(), bool)
            extra[np.cumsum(counts) - counts] = False
            children = np.repeat(children, counts)
            levels = np.searchsorted(self.bounds, children, "right") - 1
            places = (children - self.bounds[levels]) / np.diff(self.bounds)[levels]
            chance = np.where(extra, self.random.random(len(children)), 1)
            up = np.where(chance < 0.01, np.minimum(levels + 1, len(LEVELS)), levels - 1)
            parents = self.near(places, up, np.where(chance < 0.25, 1, 0.0005))
            yield children, parents
            turned = np.flatnonzero(parents >= self.upper)[::1000]
            yield parents[turned], children[turned]

    def memberships(self):
        """Articles are also in two hidden categories each, and other pages in some category."""
        real = self.real["articles"]
        articles = pc.index_in(real["article"], self.titles[: self.known]).to_numpy()
        yield self.first_article + articles, self._ids(real["category"])
        each, hidden = 1.02 * MEMBERSHIPS / ARTICLES, self.first_article - self.categories
        for articles in chunks(self.articles - self.known):
            places = self.random.random(len(articles))
            counts = 1 + self.random.poisson(each - 1, len(articles))
            pages = self.first_article + self.known + articles
            levels = 1 + self.random.choice(len(LEVELS), counts.sum(), p=LEVELS / LEVELS.sum())
            spread = np.where(self.random.random(len(levels)) < 0.2, 1, 0.002)
            yield np.repeat(pages, counts), self.near(np.repeat(places, counts), levels, spread)
            yield (
                np.repeat(pages, 2),
                self.categories + self.random.zipf(1.3, 2 * len(pages)) % hidden,
            )
        for others in chunks(int(OTHER_PAGES * self.scale / 2)):
            yield (
                self.first_other + others,
                self.random.integers(self.first_article, size=len(others)),
            )

    def _ids(self, names):
        return pc.index_in(names, self.category_names[: self.upper]).to_numpy()


def page_id(numbers):
    return numbers * 2 + 10


def write_sql(wiki, folder):
    random = wiki.random
    with sql_table(folder, "page") as write:
        for first, namespace, names in (
            (0, 14, wiki.category_names),
            (wiki.first_article, 0, wiki.titles),
        ):
            for rows in chunks(len(names)):
                redirect = ((namespace == 0) & (rows >= wiki.articles)).astype(np.int8)
                write(page_id(first + rows), namespace, names.take(rows), redirect)
        for rows in chunks(int(OTHER_PAGES * wiki.scale)):
            names = wiki.titles.take(rows % len(wiki.titles))
            write(page_id(wiki.first_other + rows), 1 + rows // len(wiki.titles), names, 0)
    with sql_table(folder, "linktarget") as write:
        for rows in chunks(wiki.first_article):
            write(rows * 7 + 1, 14, wiki.category_names.take(rows))
        for rows in chunks(len(wiki.titles)):
            write(rows * 7 + 2, 0, wiki.titles.take(rows))
    with sql_table(folder, "categorylinks") as write:
        for kind, pairs in (("subcat", wiki.edges()), ("page", wiki.memberships())):
            for pages, categories in pairs:
                keys = pc.ascii_upper(wiki.titles.take(pages % len(wiki.titles)))
                write(page_id(pages), keys, kind, categories * 7 + 1)
    with sql_table(folder, "redirect") as write:
        made_up = int(REDIRECTS * wiki.scale)
        for rows in chunks(made_up):
            targets = wiki.titles.take(random.integers(wiki.articles, size=len(rows)))
            write(page_id(wiki.first_article + wiki.articles + rows), targets)
        real = np.arange(wiki.first_article + wiki.articles + made_up, wiki.first_other)
        write(page_id(real), wiki.real["redirects"]["article"].combine_chunks())
    with sql_table(folder, "page_props") as write:
        write(page_id(np.arange(wiki.categories, wiki.first_article)), "hiddencat", "")
        last = np.arange(wiki.known + int(ARTICLES * wiki.scale), wiki.articles)
        write(page_id(wiki.first_article + last), "disambiguation", "")
        for rows in chunks(wiki.first_article + wiki.articles):
            write(page_id(rows), "wikibase_item", joined("Q", rows + 10**7))


def write_anchors(wiki, folder):
    """Most titles are anchors, and so are further phrases. One in five has several meanings."""
    random, titles = wiki.random, wiki.titles[wiki.known : len(wiki.titles)]
    titles = titles[: len(titles) - wiki.real["redirects"].num_rows]
    further = wiki.names(len(titles), int(PHRASES * wiki.scale * 1.04) - len(wiki.titles))
    with writing_table(folder, "anchors") as anchor, writing_table(folder, "phrases") as phrase:
        anchor(*wiki.real["anchors"].columns)
        phrase(*wiki.real["phrases"].columns)
        for names in (titles, further):
            for rows in chunks(len(names)):
                phrases = names.take(rows)
                phrases = pc.if_else(
                    random.random(len(rows)) < 0.3, pc.ascii_lower(phrases), phrases
                )
                links = np.minimum(random.zipf(1.8, len(rows)), 100_000)
                # A single word is mostly written without a link.
                single = ~pc.match_substring(phrases, " ").to_numpy(zero_copy_only=False)
                phrase(phrases, links * np.where(single, 100, 1) * random.geometric(0.3, len(rows)))
                if names is titles:
                    anchor(phrases, names.take(rows), links)
                meanings = np.minimum(random.zipf(3.0, len(rows)), 200) - (names is titles)
                again = np.repeat(np.arange(len(rows)), meanings)
                targets = wiki.titles.take(random.integers(wiki.articles, size=len(again)))
                anchor(phrases.take(again), targets, 1 + links[again] // 3)


def generate(folder, scale):
    folder.mkdir(parents=True, exist_ok=True)
    wiki = Wiki(scale)
    write_sql(wiki, folder)
    write_anchors(wiki, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, help="1 is the English Wikipedia")
    arguments = parser.parse_args()
    generate(arguments.folder, arguments.scale)
