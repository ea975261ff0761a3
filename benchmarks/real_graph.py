"""Check `paths` against NetworkX on a real category graph, for every category that it has."""

import csv
import gzip
import tempfile
from pathlib import Path

from benchmarks.common import parser, print_table
from tests.support.oracle import path_counts, visible_graph, with_root
from topicwalk import Classifier
from topicwalk.pack.build import build_pack


def main(data: Path) -> None:
    source = data / "wiki" / "simple-slice" / "categories.tsv.gz"
    with gzip.open(source, "rt", encoding="utf-8") as file:
        graph = visible_graph(list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:])
    probes = {f"Probe{number}": category for number, category in enumerate(graph)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, source.name).symlink_to(source.resolve())
        rows = "".join(f"{article}\t{category}\n" for article, category in probes.items())
        Path(folder, "articles.tsv").write_text(f"article\tcategory\n{rows}", encoding="utf-8")
        pack = build_pack(Path(folder), "benchmark-simple-slice", inherit=False)

    rooted = with_root(graph, list(graph.predecessors(pack.manifest.root)))
    table = []
    for levels in (1, 2, 3):
        classifier = Classifier("wiki", pack=pack.name, method="paths", levels=levels, top=0)
        equal = sum(
            {topic.name: topic.paths for topic in result.topics}
            == path_counts(rooted, [category], levels)
            for category, result in zip(probes.values(), classifier.pipe(probes), strict=True)
        )
        table.append([levels, f"{len(probes):,}", f"{equal:,}"])
    print_table(["Levels", "Categories", "Equal to NetworkX"], table)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
