"""Categories from links and types from categories: quality, speed and memory.

python -m benchmarks.articles --data DATA [types] [links] [large]

Packs and models go to a temporary home folder. `large` needs about 2 GB of disk there.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.common import cpu_seconds, cpu_time, parser, print_table
from topicwalk.articles import LinkFeatures, Suggester, TypeModel
from topicwalk.articles.categories.masking import evaluate_masked, mask
from topicwalk.articles.categories.protocol import Protocol, summarize
from topicwalk.articles.categories.ranker import Ranker
from topicwalk.articles.reading import read_labelled
from topicwalk.csr import Csr
from topicwalk.pack.build import build_pack

ARTICLES, LINKS, CATEGORIES, UNCATEGORIZED = 1_000_000, 30_000_000, 100_000, 10_000
MODELS = {
    "learned": {},
    "hukb": {"method": "hukb"},
    "hukb-run-3": {"method": "hukb", "run": 3},
    "hukb-precision-80": {"method": "hukb", "min_precision": 0.8},
    "hukb-precision-50": {"method": "hukb", "min_precision": 0.5},
}


def timed(work):
    start = cpu_time()
    return work(), cpu_time() - start


def command(*arguments):
    """The CPU seconds and peak gigabytes of one run of the command line."""
    line = [sys.executable, "-m", "topicwalk_services.cli", *map(str, arguments)]
    # Through a small parent, since a child inherits the peak memory of the process that forks it.
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)"
    )
    seconds, gigabytes = subprocess.check_output([sys.executable, "-c", probe, *line]).split()
    return f"{float(seconds):.1f}", f"{float(gigabytes):.2f}"


def types(data, scratch):
    train, test = (read_labelled(data / "types" / f"{name}.jsonl") for name in ("train", "test"))
    rows = [_tfidf(train, test, words) for words in (1, 2)]
    for name, options in MODELS.items():
        model, seconds = timed(lambda o=options: TypeModel.train(train, **o))
        model.save(name)
        scores = model.evaluate(test)
        rates = [f"{_typing_rate(name, test, explain):,.0f}" for explain in (False, True)]
        rows.append([name, f"{scores.micro_f1:.4f}", scores.no_evidence, f"{seconds:.1f}", *rates])
    print_table(["Method", "Micro F1", "No evidence", "Training, s", "Pages/s", "Explained"], rows)

    predicted = TypeModel.load("learned").predict(test)
    answers = [(r.types[0], page) for r, page in zip(predicted, test, strict=True) if r.types]
    scores = np.array([answer.score for answer, _ in answers])
    right = np.array([answer.name in page.types for answer, page in answers])
    bands = np.digitize(scores, [0.5, 0.7, 0.9])
    print_table(
        ["Pages", "Mean score", "Right"],
        [[np.sum(b), f"{scores[b].mean():.2f}", f"{right[b].mean():.2f}"]
         for b in (bands == band for band in np.unique(bands))],
    )  # fmt: skip

    lines = (data / "types" / "test.jsonl").read_bytes()
    (scratch / "one.jsonl").write_bytes(lines.splitlines(keepends=True)[0])
    (scratch / "many.jsonl").write_bytes(lines * 100)
    files = {"one.jsonl": 1, "many.jsonl": len(test) * 100}
    print_table(
        ["types predict", "Pages", "CPU s", "GB"],
        [
            [name, f"{count:,}", *command("types", "predict", name, scratch / file)]
            for name in ("learned", "hukb")
            for file, count in files.items()
        ],
    )


def _typing_rate(name, pages, explain):
    """With a model that has not seen these pages, so that no cache helps."""
    seconds = []
    for _ in range(5):
        model = TypeModel.load(name)
        model.predict([["Warm up"]])
        seconds.append(cpu_seconds(lambda m=model: m.predict(pages, explain=explain), repeats=1))
    return len(pages) / min(seconds)


def _tfidf(train, test, words):
    known, asked = ([" | ".join(page.categories) for page in pages] for pages in (train, test))
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, words), sublinear_tf=True), LinearSVC())
    _, seconds = timed(lambda: peer.fit(known, [page.types[0] for page in train]))
    accuracy = peer.score(asked, [page.types[0] for page in test])
    rate = len(test) / cpu_seconds(lambda: peer.predict(asked), repeats=5)
    name = f"scikit-learn TF-IDF and LinearSVC, n-grams to {words}"
    return [name, f"{accuracy:.4f}", "", f"{seconds:.1f}", f"{rate:,.0f}", ""]


def links(data, _):
    pack = build_pack(data / "links" / "wikispeedia", "wikispeedia", root="Subjects", inherit=False)
    protocol = Protocol(pack)
    chosen = protocol.largest(50, limit=1_000)
    for table in summarize(list(protocol.run(chosen, studied=0))).values():
        rows = [[name, *(f"{v:.3f}" for v in vars(m).values())] for name, m in table.items()]
        print_table([f"Mean of {len(chosen)}", "Precision", "Recall", "F1"], rows)

    results = [evaluate_masked(pack, seed) for seed in range(5)]
    rows = [
        [seed, r.scored, f"{r.first:.3f}", f"{r.in_three:.3f}"] for seed, r in enumerate(results)
    ]
    print_table(["Seed", "Masked", "First is right", "One of three"], rows)
    rows = [[b.articles, f"{b.score:.2f}", f"{b.right:.2f}"] for b in results[0].calibration]
    print_table(["Articles", "Mean score", "Right"], rows)
    _drafts(pack)
    _planted(pack)
    _against_networkx(pack, chosen[0])


def _drafts(pack):
    suggester, masked = mask(pack, 0)
    texts = ["".join(f"[[{t}]]" for t in pack.articles.take(pack.links.row(a))) for a in masked]
    truths = [set(pack.categories.take(pack.memberships.row(article))) for article in masked]
    drafts = [
        {"title": pack.articles[a], "wikitext": t} for a, t in zip(masked, texts, strict=True)
    ]
    found = list(zip(suggester.pipe(drafts), truths, strict=True))
    right = np.mean([bool(row.categories) and row.categories[0].name in t for row, t in found])
    score = np.mean([row.categories[0].score if row.categories else 0 for row, _ in found])
    print(f"As drafts, without in-links: first is right for {right:.3f}, mean score {score:.3f}\n")


def _planted(pack, count=200):
    """Wrong memberships, each in the category of another article."""
    rng, real = np.random.default_rng(0), pack.memberships
    drawn = zip(rng.choice(real.sources(), count), rng.choice(real.targets, count), strict=True)
    planted = {(int(a), int(c)) for a, c in drawn if c not in real.row(a)}
    articles, categories = np.array(sorted(planted)).T
    pairs = np.append(real.sources(), articles), np.append(real.targets, categories)
    suggester = Suggester(Ranker.learn(pack, Csr.from_pairs(*pairs, real.size)))
    doubted = {
        (pack.find_article(row.title), pack.categories.find(doubt.name))
        for row in suggester.pipe(suggester.titles(categorized=True), check=True, explain=False)
        for doubt in row.doubtful
    }
    print(
        f"--check doubts {len(doubted & planted)} of {len(planted)} planted memberships, "
        f"and {len(doubted - planted)} of {len(real.targets):,} real ones\n"
    )


def _against_networkx(pack, category):
    size = len(pack.articles)
    members = np.zeros(size, bool)
    members[pack.memberships.sources()[pack.memberships.targets == category]] = True
    graph = nx.from_scipy_sparse_array(pack.links.to_scipy(size), create_using=nx.DiGraph)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    inside = set(np.flatnonzero(members).tolist())

    def walk(article):
        """Paths that end on the same page are merged at each level, which is the quick way."""
        features = []
        for step in (graph.successors, graph.predecessors):
            ends = {article: 1}
            for _ in range(3):
                ends, before = Counter(), ends
                for page, paths in before.items():
                    for following in step(page):
                        ends[following] += paths
                count = sum(n for page, n in ends.items() if page in inside and page != article)
                features += [count, count / max(ends.total(), 1)]
        return features

    rows = []
    for articles in (np.random.default_rng(0).choice(size, 200, replace=False), np.arange(size)):
        seconds = cpu_seconds(lambda a=articles: LinkFeatures(pack.links).paths(members, a))
        if not rows:
            expected, spent = timed(lambda a=articles: [walk(article) for article in a.tolist()])
            found = LinkFeatures(pack.links).paths(members, articles)
            assert np.allclose(np.column_stack(list(found.values())), expected)
            rows.append(["NetworkX", len(articles), f"{len(articles) / spent:,.0f}"])
        rows.append(["LinkFeatures", len(articles), f"{len(articles) / seconds:,.0f}"])
    print_table(["Levels 1 to 3, both directions", "Articles", "Articles/s"], rows)


def large(_, scratch):
    """Half of the links stay near their source, and half go to hubs of a power law."""
    rng, folder = np.random.default_rng(0), scratch / "tables"
    titles, names = _names("Article", ARTICLES), _names("Group", CATEGORIES)
    sources = np.repeat(np.arange(ARTICLES), LINKS * 21 // 20 // ARTICLES + 1)
    near = (sources + rng.integers(-100, 100, len(sources))) % ARTICLES
    hubs = (ARTICLES ** rng.random(len(sources))).astype(int) * 7_919 % ARTICLES
    targets = np.where(rng.random(len(sources)) < 0.5, near, hubs)
    shuffled = titles.take(rng.permutation(ARTICLES))  # So that neighbours are apart in memory.
    _write(folder / "links.tsv", source=(shuffled, sources), target=(shuffled, targets))
    members = np.repeat(rng.permutation(ARTICLES)[UNCATEGORIZED:], 4)
    groups = (members * CATEGORIES // ARTICLES + rng.integers(-5, 5, len(members))) % CATEGORIES
    _write(folder / "articles.tsv", article=(shuffled, members), category=(names, groups))
    children = np.arange(1, CATEGORIES)
    _write(folder / "categories.tsv", child=(names, children), parent=(names, children // 20))
    del sources, near, hubs, targets

    pack = build_pack(folder, "large", root="Group 0", inherit=False)
    in_links = np.bincount(pack.links.targets)
    hub, plain = pack.articles[int(in_links.argmax())], shuffled[5].as_py()
    print(f"{len(pack.articles):,} articles, {len(pack.links.targets):,} links\n")
    runs = {
        "First run, which learns": [plain],
        "One article": [plain],
        f"The largest hub, {in_links.max():,} in-links": [hub],
        f"--uncategorized, {UNCATEGORIZED:,} articles": ["--uncategorized"],
    }
    rows = [[n, *command("categories", "suggest", *a, "--pack=large")] for n, a in runs.items()]
    print_table(["categories suggest", "CPU s", "GB"], rows)
    suggester = Suggester(pack)
    for title in (plain, hub):
        print(f"{title}, in Python: {cpu_seconds(lambda t=title: suggester.suggest(t)):.4f} s")


def _names(stem, count):
    return pc.binary_join_element_wise(stem, pa.array(np.arange(count)).cast(pa.string()), " ")


def _write(path, **columns):
    path.parent.mkdir(exist_ok=True)
    options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with path.open("wb") as file:
        file.write("\t".join(columns).encode() + b"\n")
        for start in range(0, len(next(iter(columns.values()))[1]), 1 << 20):
            part = {k: names.take(ids[start:][: 1 << 20]) for k, (names, ids) in columns.items()}
            csv.write_csv(pa.table(part), file, options)


def main():
    parts = {"types": types, "links": links, "large": large}
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="*", metavar="|".join(parts))
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOPICWALK_HOME"] = scratch
        for name in given.parts or parts:
            parts[name](given.data, Path(scratch))


if __name__ == "__main__":
    main()
