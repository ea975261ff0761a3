"""Time, memory and sampling error of `pack analyze`, and the speed of `evaluate`.

    python -m benchmarks.analysis --data FOLDER [--large PACK_FOLDER]

PACK_FOLDER is the pack `large` that benchmarks.design_size leaves.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.common import cpu_seconds, parser, print_table
from benchmarks.design_size import measured
from topicwalk.analysis import Sampling, analyze
from topicwalk.pack import open_pack

TOPICWALK = Path(sys.executable).with_name("topicwalk")
PEER_SOURCES = 40
COPIES = 250


def time_command(home, name, work):
    command = [TOPICWALK, "pack", "analyze", name, "--json", "-o", work / name, "--replace"]
    output, wall, cpu, memory = measured(command, home)
    figures = json.loads(output)
    sources = [
        "all" if sample["exact"] else f"{sample['sources']:,}"
        for measure in ("path_length", "betweenness")
        for sample in (figures[view][measure] for view in ("directed", "undirected"))
    ]
    sizes = f"{figures['nodes']:,}", f"{figures['edges']:,}"
    return [name, *sizes, f"{cpu:.0f}", f"{wall:.0f}", f"{memory:.1f}", " / ".join(sources)]


def compare(pack):
    """The exact figures against NetworkX's, and the sampled ones against the exact."""
    start = time.process_time()
    exact = analyze(pack, Sampling(exact=True))
    print(f"--exact: {time.process_time() - start:.0f} CPU s")
    graph = nx.from_scipy_sparse_array(
        pack.parents.to_scipy(pack.parents.size), create_using=nx.DiGraph
    )
    both = graph.to_undirected()
    theirs = {
        "pagerank": nx.pagerank(graph, tol=1e-15, max_iter=1000),
        "undirected_clustering": nx.clustering(both),
    }
    for name, values in theirs.items():
        gap = np.abs(exact.columns[name] - [values[node] for node in graph]).max()
        print(f"{name}: at most {gap:.1e} from NetworkX")
    each = cpu_seconds(lambda: nx.betweenness_centrality(both, PEER_SOURCES, seed=0), 1)
    print(f"NetworkX, undirected betweenness: {each / PEER_SOURCES * len(both):,.0f} CPU s for all")

    rows, truth = [], exact.columns["undirected_betweenness"]
    for sources in (32, 256, None):
        sampled = analyze(pack, Sampling(sources=sources))
        paths, guess = sampled.summary.undirected.path_length, sampled.columns
        best = np.argsort(-truth)[:100]
        found = np.isin(np.argsort(-guess["undirected_betweenness"])[:100], best).sum()
        error = np.median(np.abs(guess["undirected_betweenness"][best] / truth[best] - 1))
        mean = f"{paths.mean:.3f} ± {paths.standard_error:.3f}"
        rows.append([sources or "default", mean, found, f"{error:.0%}"])
    rows.append(["all", f"{exact.summary.undirected.path_length.mean:.3f}", 100, "0%"])
    print_table(
        ["Sources", "Mean path", "Top 100 by betweenness found", "Their median error"], rows
    )


def time_evaluate(data, home, work):
    small = data / "topics" / "thesis-sites.jsonl"
    large = work / "large.jsonl"
    large.write_bytes(small.read_bytes() * COPIES)
    measured([TOPICWALK, "evaluate", small], home)  # Compiles the starter and the topics.
    rows = []
    for path in (small, large):
        output, wall, cpu, memory = measured([TOPICWALK, "evaluate", path], home)
        documents = json.loads(output)["documents"]
        rows.append([f"{documents:,}", f"{cpu:.1f}", f"{wall:.1f}", f"{memory:.2f}"])
    print_table(["Titles", "CPU s", "Wall s", "Peak GB"], rows)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--large", type=Path, help="the folder of a pack of the design size")
    arguments.add_argument("--no-exact", action="store_true", help="skip the slow comparison")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ["TOPICWALK_HOME"] = str(home := work / "home")
        dump = given.data / "dumps" / "xml" / "itwiki-2013-categories.xml.gz"
        measured([TOPICWALK, "pack", "build", "itwiki", "--from", dump], home)
        time_command(home, "starter", work)  # Compiles the kernels and the starter.
        rows = [time_command(home, name, work) for name in ("starter", "itwiki")]
        if given.large:
            rows.append(time_command(given.large.parents[1], given.large.name, work))
        headings = ["Pack", "Categories", "Edges", "CPU s", "Wall s", "Peak GB", "Sources"]
        print_table(headings, rows)
        time_evaluate(given.data, home, work)
        if not given.no_exact:
            compare(open_pack("itwiki"))


if __name__ == "__main__":
    main()
