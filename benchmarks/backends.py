"""Time the back ends on real servers, and the thesis's own way of using Neo4j beside them."""

import gc
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import POST, parser, print_table, texts
from tests.support import databases
from tests.support.packs import make_pack
from tests.support.stand_ins import Spotlight
from topicwalk import Classifier
from topicwalk.batch import Documents
from topicwalk.export import load_into_neo4j, write_import_files, write_triples
from topicwalk.export.import_files import import_arguments
from topicwalk.home import home
from topicwalk.options import Options
from topicwalk.pack.build import build_pack
from topicwalk.pipeline import Pipeline
from topicwalk.vectorize.neo4j import Neo4jGraph

# One query for each document. It uses the index on names, and the server does the counting.
THESIS_QUERY = """
MATCH (root:Category {categoryName: $root})
MATCH (c:Category) WHERE c.categoryName IN $names AND c <> root
MATCH path = allShortestPaths((c)-[:SUBCATEGORY_OF*..100]->(root))
RETURN nodes(path)[-2].categoryName, count(*)
"""
BATCH = 4_000
PATHS = {"topics": "wiki", "method": "paths", "top": 0}


def timed(work, server=None):
    """The result, the seconds that passed, and the CPU seconds here and in the server."""

    def clocks():
        served = sum(psutil.Process(server.process.pid).cpu_times()[:2]) if server else 0
        return np.array([time.perf_counter(), time.process_time() + served])

    gc.freeze()  # Or the collector would go through all that the benchmark itself holds.
    before = clocks()
    result = work()
    return result, *(clocks() - before)


def classify(pack, corpus, **back_ends):
    return list(Classifier(pack=pack.name, **PATHS, **back_ends).pipe(corpus))


def vectorize(pack, batches, vectorizer):
    pipeline = Pipeline(Options(pack.name, **PATHS, vectorizer=vectorizer))
    return [result for batch in batches for result in pipeline.vectorize(*batch).results]


def categorized(pack, corpus):
    pipeline = Pipeline(Options(pack.name, **PATHS))
    for start in range(0, len(corpus), BATCH):
        documents = Documents.from_texts(corpus[start : start + BATCH])
        yield pipeline.categorize(documents), documents


def category_names(pack, batches):
    names = pack.categories.to_list()
    for batch, documents in batches:
        for row in range(len(documents)):
            found = batch.categories.take(batch.mentions.articles.nodes.row(row)).targets
            yield [names[category] for category in np.unique(found)]


def against_thesis(pack, corpus, folder):
    """Each way starts from the documents' categories. Ours are also timed from the text."""
    server = databases.Neo4j(folder, heap="2g", page_cache="512m", quick=False)
    os.environ.update(server.variables)
    batches = list(categorized(pack, corpus))
    categories = list(category_names(pack, batches))
    ours = {
        "`--vectorizer neo4j`": lambda: vectorize(pack, batches, "neo4j"),
        "`--vectorizer pack`": lambda: vectorize(pack, batches, "pack"),
        "All three stages, `neo4j`": lambda: classify(pack, corpus, vectorizer="neo4j"),
        "All three stages, `pack`": lambda: classify(pack, corpus),
    }
    with server.serving() as driver, driver.session(database="neo4j") as session:

        def thesis(documents):
            root = pack.manifest.root
            return [
                dict(session.run(THESIS_QUERY, root=root, names=names).values()) if names else {}
                for names in documents
            ]

        counts, seconds, cpu = timed(lambda: load_into_neo4j(pack), server)
        print(f"Loaded {counts} in {seconds:.1f} s, {cpu:.1f} CPU seconds.")
        print(f"{np.mean(list(map(len, categories))):.1f} categories a document.\n", flush=True)
        thesis(categories[:BATCH])
        classify(pack, corpus[:BATCH], vectorizer="neo4j")
        expected, base_seconds, base_cpu = timed(lambda: thesis(categories), server)
        table = [["One query a document", f"{base_seconds:.1f}", 1, f"{base_cpu:.1f}", 1, ""]]
        for way, run in ours.items():
            shutil.rmtree(
                home() / "cache", ignore_errors=True
            )  # The graph is read and walked anew.
            found, seconds, cpu = timed(run, server if "neo4j" in way else None)
            figures = [f"{seconds:.2f}", round(base_seconds / seconds), f"{cpu:.2f}"]
            table.append([way, *figures, round(base_cpu / cpu), agreement(found, expected)])
    headings = ["Seconds", "Times faster", "CPU seconds", "Times less CPU", "Equal vectors"]
    print_table(["Way", *headings], table)


def vectors(results):
    return [{topic.name: topic.paths for topic in result.topics} for result in results]


def agreement(found, expected):
    equal = sum(a == b for a, b in zip(vectors(found), expected, strict=True))
    return f"{equal:,} of {len(found):,}"


def sparql(pack, corpus, folder):
    counts, seconds, _ = timed(lambda: write_triples(pack, folder / "pack.nt"))
    print(f"Wrote {counts} in {seconds:.2f} s.\n")
    expected, table = vectors(classify(pack, corpus)), []
    servers = {
        "Oxigraph": databases.oxigraph(folder, folder / "pack.nt"),
        "Virtuoso": databases.virtuoso(folder, folder / "pack.nt", max_rows=10_000),
    }
    for name, server in servers.items():
        with server as os.environ["TOPICWALK_SPARQL_URL"]:
            for cache in ("empty", "full"):
                found, seconds, cpu = timed(lambda: classify(pack, corpus, extractor="sparql"))
                rates = [f"{len(corpus) / amount:,.0f}" for amount in (seconds, cpu)]
                table.append([name, cache, *rates, agreement(found, expected)])
    headings = ["Documents a second", "Documents a CPU second of ours", "Equal vectors"]
    print_table(["Endpoint", "Cache", *headings], table)


def large_graph(size, folder):
    """A random graph with the 2.4 parents a category of English Wikipedia."""
    random = np.random.default_rng(6)
    children = np.concatenate([np.arange(1, size), random.integers(1, size, int(1.4 * size))])
    parents = (children * random.random(len(children))).astype(int)
    name = "Made-up category number {}".format
    edges = zip(map(name, children), map(name, parents), strict=True)
    pack = make_pack(folder, root=name(0), categories=edges)
    server = databases.Neo4j(folder, heap="2g", page_cache="1g", quick=False)
    os.environ.update(server.variables, TOPICWALK_NEO4J_REFRESH_SECONDS="0")
    steps = {"Write the import files": timed(lambda: write_import_files(pack, folder / "files"))}
    server.admin(*import_arguments(folder / "files"), "--max-off-heap-memory=1g")
    with server.serving():
        source = Neo4jGraph(pack)
        steps["Read the graph"] = timed(source.graph, server)
        steps["Open it from the cache"] = timed(Neo4jGraph(pack).graph, server)
        steps["Check for edits"] = min((timed(source.graph) for _ in range(9)), key=lambda t: t[1])
    assert np.array_equal(steps["Read the graph"][0].parents.targets, pack.parents.targets)
    print(f"{size:,} categories and {len(pack.parents.targets):,} edges.\n")
    rows = [[step, f"{seconds:.3f}", f"{cpu:.3f}"] for step, (_, seconds, cpu) in steps.items()]
    print_table(["Step", "Seconds", "CPU seconds"], rows)


def replay(pack, data):
    """Every mention in the recorded replies of a real Spotlight must come out in its place."""
    paths, table = sorted((data / "dumps" / "spotlight").glob("*.json")), []
    stand_in = Spotlight({}, recorded=[path.read_bytes() for path in paths])
    with stand_in.serving("/rest") as os.environ["TOPICWALK_SPOTLIGHT_URL"]:
        classifier = Classifier(pack=pack.name, **PATHS, annotator="spotlight", explain=True)
        for path in paths:
            reply = json.loads(path.read_bytes())
            sent = {(int(found["@offset"]), found["@surfaceForm"]) for found in reply["Resources"]}
            placed = {(e.start, e.text) for e in classifier.classify(reply["@text"]).entities}
            table.append([path.name, len(sent), len(sent & placed)])
    print_table(["Reply", "Mentions", "In their place"], table)


def main():
    arguments = parser(__doc__)
    parts = ["replay", "sparql", "thesis", "graph"]
    arguments.add_argument("--only", choices=parts, action="append")
    arguments.add_argument("--documents", type=int, default=100_000)
    arguments.add_argument("--categories", type=int, default=2_500_000, help="of the large graph")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOPICWALK_HOME"] = scratch
        pack = build_pack(given.data / "wiki" / "en-sample", "en-sample", inherit=False)
        corpus = texts(given.data, POST, given.documents)
        runs = {
            "replay": lambda _: replay(pack, given.data),
            "sparql": lambda folder: sparql(pack, corpus, folder),
            "thesis": lambda folder: against_thesis(pack, corpus, folder),
            "graph": lambda folder: large_graph(given.categories, folder),
        }
        for part in given.only or parts:
            runs[part](Path(tempfile.mkdtemp(dir=scratch)))


if __name__ == "__main__":
    main()
