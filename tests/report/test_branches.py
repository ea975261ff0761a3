"""The rows of a tree, through every format and into a report."""

import pytest
from lxml import html

from topicwalk.options import Options
from topicwalk.output import FORMATS, Layout, convert, read_results
from topicwalk.report.charts import make_report
from topicwalk.report.corpus import read_corpus
from topicwalk.report.page import render_page
from topicwalk.results import Result, Topic, to_lines

PATHS = [("Sports", "Golf"), ("Sports", "Golf"), ("Sports",), ("Sports", "Other"), ("Law", "Other")]
ROWS = [
    Result(str(n), "ok", [Topic(path[-1], 1.0, 0.5, id=f"0{len(path)}", parents=path[:-1])])
    for n, path in enumerate(PATHS)
]
LAYOUT = Layout.of(Options(top=1), 9, tree=True)


def test_new_columns_come_last():
    assert LAYOUT.columns[-4:] == ["error", "topic_id_1", "parents_1", "language"]


@pytest.mark.parametrize("format", FORMATS)
def test_branches_add_up_and_open(tmp_path, format):
    (path := tmp_path / f"rows.{format}").write_bytes(
        b"".join(convert([to_lines(ROWS)], format, LAYOUT))
    )
    corpus = read_corpus(read_results(path))
    assert corpus.whole.topics["Sports > Golf"].id == "02"
    report = make_report(corpus, "Tags")
    bars = [(b.name, b.amount, [(c.name, c.amount) for c in b.below]) for b in report.whole.bars]
    assert bars == [("Sports", 4, [("Golf", 2), ("Other", 1)]), ("Law", 1, [("Other", 1)])]
    inner = html.fromstring(render_page(report)).xpath("//details//details/summary/bdi/text()")
    assert inner == ["Golf", "Other", "Other"]
    assert make_report(corpus, "Tags", depth=2).whole.bars[0].name == "Sports > Golf"
