"""Top-1 accuracy from label names alone, beside embedding models; site totals; relevance.

python -m benchmarks.accuracy --data FOLDER
"""

import os
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import Embed, minilm, mpnet, parser, print_table, wordllama
from benchmarks.labelled import OWN_LABELS, SUBJECTS, Labelled, accuracy, relevance_f1
from topicwalk import Classifier
from topicwalk.annotate.pack import PackAnnotator
from topicwalk.batch import Documents
from topicwalk.errors import TopicError
from topicwalk.options import Options
from topicwalk.pack.build import build_pack
from topicwalk.pipeline import Pipeline
from topicwalk.strings import Strings
from topicwalk.text.markup import without_markup
from topicwalk.vectorize.evidence.source import Source
from topicwalk.vectorize.model import TopicModel
from topicwalk.vectorize.weighted import WeightedScorer
from topicwalk.vectorize.weighting import GRAPH, KEYWORDS, NAME_WORDS, VECTORS

# The default topic under which a site belongs, where that is not the site's own name.
DEFAULT_TOPIC = {"Christianity": "Religion"}
LEFT_OUT: dict[str, Callable[[Source], bool]] = {
    "without the graph": lambda source: source.channel == GRAPH,
    "without word vectors": lambda source: source.channel == VECTORS,
    "without the topic's own words": lambda source: source.channel in (KEYWORDS, NAME_WORDS),
    "with linked articles alone": lambda source: source.kind != "articles",
}

Scorer = Callable[[list[str], list[str]], np.ndarray]  # Texts and labels to texts by labels.


def ours(texts: list[str], labels: list[str], pack: str = "starter") -> np.ndarray:
    return Classifier(labels, pack=pack).transform(texts)


def without(unwanted: Callable[[Source], bool], texts: list[str], labels: list[str]) -> np.ndarray:
    """A source that is left out still measures the size of a text, but gives no topic anything."""
    pipeline = Pipeline(Options(topic=labels))
    model = TopicModel(pipeline.pack, pipeline.graph, pipeline.topics)
    if all(unwanted(source) for source in model.sources if source.channel == GRAPH):
        model.mixture.graph_weights[:] = 0
        model.sources = [s for s in model.sources if s.channel == GRAPH or not unwanted(s)]
    else:
        model.sources = [source for source in model.sources if not unwanted(source)]
    batch = pipeline.categorize(Documents.from_texts(texts))
    return WeightedScorer(model, 0).tables(batch, ["score"])[0]


def unlinked(texts: list[str], labels: list[str]) -> np.ndarray:
    """With no links at all, so every word counts as it stands."""
    pipeline = Pipeline(Options(topic=labels))
    annotator = PackAnnotator(pipeline.pack, pipeline.keywords, pipeline.options, articles=False)
    mentions = annotator.annotate(without_markup(Strings.from_list(texts)))
    return pipeline.vectorizer.tables(pipeline.extract(mentions), ["score"])[0]


def paths(texts: list[str], labels: list[str]) -> np.ndarray:
    """A label that leads to no category is never predicted."""
    usable = [label for label in labels if _suits_paths(label)]
    scores = np.zeros((len(texts), len(labels)))
    scores[:, np.isin(labels, usable)] = Classifier(usable, method="paths").transform(texts)
    return scores


def _suits_paths(label: str) -> bool:
    try:
        Classifier([label], method="paths")
    except TopicError:
        return False
    return True


def nearest_label(embed: Embed) -> Scorer:
    def score(texts: list[str], labels: list[str]) -> np.ndarray:
        targets = embed([label.replace("_", " ") for label in labels])
        return embed(texts) @ (targets / np.linalg.norm(targets, axis=1, keepdims=True)).T

    return score


def print_figures(headings: list[str], rows: Iterable[list[object]]) -> None:
    print_table(
        headings, [[f"{x:.3f}" if isinstance(x, float) else x for x in row] for row in rows]
    )


def row_of(name: str, figures: list[float]) -> list[object]:
    return [name, *figures, float(np.mean(figures))]


def print_sets(data: Path, names: tuple[str, ...], peers: dict[str, Scorer], sample: int) -> None:
    sets = [Labelled.read(data, name) for name in names]
    rows = []

    def add(name: str, score: Scorer, parts: list[Labelled] = sets) -> None:
        rows.append(
            row_of(name, [accuracy(each, score(each.texts, each.labels)) for each in parts])
        )

    add("topicwalk", ours)
    add("on the rows that no constant was fitted on", ours, [each.half(1) for each in sets])
    for name, unwanted in LEFT_OUT.items():
        add(name, partial(without, unwanted))
    add("without linked articles", unlinked)
    add("with the en-sample pack", partial(ours, pack="en-sample"))
    add("with `--method paths`", paths)
    steps = [-(-len(each.texts) // sample) for each in sets]
    samples = [
        replace(each, texts=each.texts[::step], truth=each.truth[::step])
        for each, step in zip(sets, steps, strict=True)
    ]
    for name, score in peers.items():
        add(name, score, samples if "mpnet" in name else sets)
    f1 = [relevance_f1(each, Classifier(each.labels).relevance(each.texts)) for each in sets]
    print_figures(["", *names, "Mean"], [*rows, row_of("topicwalk: F1 of relevance", f1)])


def site_rows(sites: Labelled) -> list[list[object]]:
    default = Classifier()
    scores = default.transform(sites.texts)
    rows, figures = [], []
    for number, site in enumerate(sites.labels):
        own = sites.truth == number
        totals = scores[own].sum(axis=0) / scores[own].sum()
        leaders = [f"{default.topic_names[at]} {totals[at]:.2f}" for at in np.argsort(-totals)[:2]]
        right = default.topic_names[totals.argmax()] == DEFAULT_TOPIC.get(site, site)
        relevance = Classifier([site]).relevance(sites.texts)[:, 0]
        kept = relevance >= 0.5
        figures.append([roc_auc_score(own, relevance), kept[own].mean(), kept[~own].mean()])
        rows.append([site, *leaders, "yes" if right else "no", *map(float, figures[-1])])
    return [*rows, ["Mean", "", "", "", *np.mean(figures, axis=0).tolist()]]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--no-peers", action="store_true", help="leave out the embedding models")
    options.add_argument("--sample", type=int, default=10**9, help="mpnet's most rows of a set")
    arguments = options.parse_args()
    models = {"WordLlama": wordllama, "all-MiniLM-L6-v2": minilm, "all-mpnet-base-v2": mpnet}
    peers = {} if arguments.no_peers else {n: nearest_label(load()) for n, load in models.items()}
    with tempfile.TemporaryDirectory() as home:
        os.environ["TOPICWALK_HOME"] = home
        build_pack(arguments.data / "wiki" / "en-sample", "en-sample")
        for names in (OWN_LABELS, SUBJECTS):
            print_sets(arguments.data, names, peers, arguments.sample)
        head = ["Site", "First topic", "Second", "Right", "AUC", "Own kept", "Others kept"]
        print_figures(head, site_rows(Labelled.read(arguments.data, SUBJECTS[0])))


if __name__ == "__main__":
    main()
