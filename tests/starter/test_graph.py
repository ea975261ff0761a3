import gzip

import networkx as nx

from recipe.taxonomy import Category, faults, read_categories
from topicwalk.pack.starter import TABLES
from topicwalk.starter.about import ROOT


def rows(table):
    lines = gzip.decompress((TABLES / f"{table}.tsv.gz").read_bytes()).decode().splitlines()
    return [tuple(line.split("\t")) for line in lines[1:]]


def test_a_branch_is_read_by_its_indents(tmp_path):
    (tmp_path / "a.txt").write_text(
        "Music = Songs; Tunes | song, band\n  Jazz | bebop\n    Swing |\n\n  Opera < Jazz | aria\n"
    )
    assert read_categories(tmp_path) == [
        Category("Music", (ROOT,), ("Songs", "Tunes"), ("song", "band")),
        Category("Jazz", ("Music",), (), ("bebop",)),
        Category("Swing", ("Jazz",), (), ()),
        Category("Opera", ("Music", "Jazz"), (), ("aria",)),
    ]


def test_faults_are_named(tmp_path):
    (tmp_path / "a.txt").write_text("Music | song\n  Jazz < Jive | bebop\n  Jazz | swing\n")
    assert list(faults(read_categories(tmp_path))) == [
        "Jazz is defined twice",
        "Jazz has the unknown parent Jive",
    ]


def test_the_graph_is_sound_wide_and_deep():
    categories = read_categories()
    assert list(faults(categories)) == []
    assert min(len(category.terms) for category in categories) >= 8
    graph = nx.DiGraph((c.name, parent) for c in categories for parent in c.parents)
    assert nx.is_directed_acyclic_graph(graph)
    depths = nx.shortest_path_length(graph, target=ROOT)
    assert len(depths) == len(categories) + 1 > 1000
    assert max(depths.values()) >= 4


def test_the_tables_were_made_from_this_graph():
    categories = read_categories()
    assert rows("categories") == [(c.name, parent) for c in categories for parent in c.parents]
    assert rows("aliases") == [(alias, c.name) for c in categories for alias in c.aliases]


def test_the_tables_are_small_enough_to_ship():
    assert sum(path.stat().st_size for path in TABLES.parent.glob("*/*.*")) <= 80_000_000
