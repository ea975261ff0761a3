import csv
import json

import pytest
from pyarrow import parquet
from typer.testing import CliRunner

from support.packs import make_pack
from topicwalk.errors import OptionsError
from topicwalk_services.cli import pack_analyze
from topicwalk_services.cli.pack import app

AWKWARD = ["=1+1", 'A "quoted", name', "[red]Società"]


@pytest.fixture(scope="module")
def analyze(tmp_path_factory):
    edges = [(name, "Root") for name in AWKWARD] + [("Leaf", name) for name in AWKWARD]
    name = make_pack(tmp_path_factory.mktemp("pack"), categories=edges).name
    return lambda *given: CliRunner().invoke(
        app, ["analyze", name, *map(str, given)], catch_exceptions=False
    )


def test_json_and_files(analyze, tmp_path):
    figures = json.loads(analyze("--json", "--top", 1, "-o", tmp_path / "new").stdout)
    assert (figures["nodes"], figures["edges"], figures["density"]) == (5, 6, 0.3)
    assert figures["directed"]["path_length"]["counts"] == [0, 6, 1]
    assert [row["category"] for row in figures["top"]] == ["Root"]
    assert json.loads((tmp_path / "new/analysis.json").read_text()) == figures
    with (tmp_path / "new/categories.csv").open(encoding="utf-8") as file:
        rows = {row["category"]: row for row in csv.DictReader(file)}
    assert set(rows) == {"Root", "Leaf", "'=1+1", *AWKWARD[1:]}
    assert float(rows["'=1+1"]["betweenness"]) == pytest.approx(1 / 3)
    for plot in ("degrees.png", "path-lengths.png"):
        assert (tmp_path / "new" / plot).read_bytes().startswith(b"\x89PNG")


def test_files_are_kept_and_plots_are_optional(analyze, tmp_path, monkeypatch):
    monkeypatch.setattr(pack_analyze, "find_spec", lambda name: None)
    table = tmp_path / "categories.parquet"
    table.write_text("mine")
    with pytest.raises(OptionsError, match="--replace"):
        analyze("-o", tmp_path, "--table-format", "parquet")
    assert table.read_text() == "mine"
    done = analyze("-o", tmp_path, "--table-format", "parquet", "--replace")
    assert "extra 'plots'" in done.stderr
    assert "=1+1" in parquet.read_table(table)["category"].to_pylist()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["analysis.json", table.name]


def test_text_says_what_is_sampled(analyze):
    exact, sampled = analyze().stdout, analyze("--sources", 2).stdout
    assert "[red]Società" in exact and "1.14" in exact and "~" not in exact
    assert "~ is sampled" in sampled


def test_a_graph_without_edges(tmp_path):
    pack = make_pack(tmp_path, categories=[("Root", "Root")], root="Root")
    command = ["analyze", pack.name, "-o", str(tmp_path / "out")]
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    figures = json.loads((tmp_path / "out/analysis.json").read_text())
    assert (figures["nodes"], figures["directed"]["path_length"]["mean"]) == (1, None)
