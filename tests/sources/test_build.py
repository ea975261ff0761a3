"""Refusals, and going on after a stop."""

import bz2
import gzip
from dataclasses import replace

import pytest

from support.wikis import (
    SMALL,
    dbpedia_triples,
    files_of,
    save,
    sql_dump,
    sql_files,
    xml_dump,
    xml_page,
)
from topicwalk.errors import InputError, OptionsError, PackError
from topicwalk.pack.home import open_pack
from topicwalk.sources.build import BuildOptions, build_from_files
from topicwalk.sources.report import Report
from topicwalk.sources.workspace import open_workspace

SQL, XML = sql_files(SMALL), files_of(SMALL, "xml")["pages.xml"]
ISLANDS = replace(SMALL, categories=SMALL.categories | {f"Isle {n}": ["Sea"] for n in range(200)})
TARGET_COLUMNS = ["lt_id", "lt_namespace", "lt_title"]
ARTICLES_ONLY = replace(SMALL, categories={})


def without(files, *names):
    return {name: content for name, content in files.items() if name not in names}


REFUSED = {
    "needs the `linktarget` table": without(SQL, "linktarget"),
    "cl_target_id": without(sql_files(SMALL, "both"), "linktarget"),
    "need the `page` table": without(SQL, "page"),
    "add the SQL table `categorylinks`": without(SQL, "categorylinks"),
    "categorylinks is cut off": SQL | {"categorylinks": SQL["categorylinks"][:-120]},
    "gz data is cut off": SQL | {"page": gzip.compress(SQL["page"])[:-20]},
    "x is cut off: it ends before": {"x": XML[:-13]},
    "no '# completed'": {"t": dbpedia_triples(SMALL).partition(b"# completed")[0]},
    "zero rows": SQL | {"linktarget": sql_dump("linktarget", TARGET_COLUMNS, [])},
    "zero pages": {"x": xml_dump(SMALL, [])},
    "Take both tables from the same dump": SQL
    | {"linktarget": sql_dump("linktarget", TARGET_COLUMNS, [(1, 14, "Law")])},
    "different wikis": SQL | {"page": SQL["page"].replace(b"enwiki", b"dewiki")},
    "both hold the table `page`": SQL | {"copy": SQL["page"]},
    "in the input twice": {"whole": XML, "part": files_of(SMALL, "xml parts")["part0"]},
    "Add all parts of the dump": {"x": xml_dump(SMALL, [xml_page(1, 0, "A", "[[Category:B]]")])},
    "`general` CirrusSearch dump": files_of(ARTICLES_ONLY, "cirrus"),
    "Add its file of SKOS categories": files_of(ARTICLES_ONLY, "dbpedia"),
    "part2.xml.bz2 is not a MediaWiki": {"part1.xml": XML, "part2.xml.bz2": "<html>429</html>"},
    "part2.xml.bz2 is empty": {"part1.xml": XML, "part2.xml.bz2": ""},
    "Found nothing to build from": {"notes.txt": "Hello"},
    "as articles.tsv, with a tab": SQL | {"articles.csv": "article,category\n"},
    "Unpack": SQL | {"hidden.tsv.bz2": bz2.compress(b"category\nLaw\n")},
    "add categories.tsv": {"articles.tsv": "article\tcategory\n"},
    "only 9 of 210 categories reach the root": sql_files(ISLANDS),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause_and_spares_the_existing_pack(build, message):
    before = build({"categories.tsv": "child\tparent\nA\tB\n"}).manifest
    with pytest.raises((InputError, PackError), match=message):
        build(REFUSED[message])
    assert open_pack("wiki").manifest == before


def test_low_reach_is_allowed_on_request_and_for_plain_tables(build):
    assert build(sql_files(ISLANDS), min_reach=0).manifest.reach < 0.05
    rows = "".join(f"Isle {n}\tSea\n" for n in range(50))
    assert build({"categories.tsv": f"child\tparent\nA\tB\n{rows}"}, root="B").manifest.reach < 0.05


def test_naming_the_root_afterwards_reads_no_dump_again(build, report):
    categories = {"Music": ["Top one"], "Law": ["Top two"], "Courts": ["Top two"]}
    with pytest.raises(PackError, match=r"--root.*'Top two'"):
        build(sql_files(replace(SMALL, categories=categories, hidden=())))
    assert build(root="Category:Top_two").manifest.root == "Top two"
    assert "Reading page" not in report.steps


def test_a_build_stopped_at_any_step_goes_on_from_there(build, report, home):
    whole = build(files_of(SMALL, "xml parts") | SQL).manifest
    steps = list(report.steps)
    own = steps[: steps.index("Counting phrases") + 2]
    for done, report.stop_at in enumerate(own):
        with pytest.raises(KeyboardInterrupt):
            build()
        assert report.steps == own[max(done - 1, 0) : done]
        assert open_pack("wiki").manifest == whole
    report.stop_at = None
    assert build().manifest == whole
    assert report.steps == steps[len(own) - 1 :]
    assert not (home / "builds" / "wiki").exists()


def test_a_changed_file_is_read_again_with_what_depends_on_it(build, report, tmp_path):
    build(SQL, keep=True)
    save(tmp_path / "input0", {"linktarget": SQL["linktarget"].replace(b"Courts", b"Law_courts")})
    assert "Law courts" in set(build().categories)
    assert "Reading categorylinks" in report.steps
    assert "Reading page" not in report.steps


def test_progress_adds_up_to_each_file(build, report):
    build(files_of(SMALL, "xml parts") | files_of(SMALL, "new sql"))
    for step in ("Reading page", "Reading pages", "Reading categorylinks"):
        assert sum(report.done[step]) == report.totals[step]


def test_other_files_in_a_folder_are_skipped_with_a_note(build, report):
    others = {"README.md": "Hello", "category.sql": sql_dump("category", ["cat_id"], [(1,)])}
    assert build(SQL | others).manifest.articles == 8
    assert [note.startswith("Skipped") for note in report.notes] == [True, True]


def test_a_backup_beside_a_table_is_not_read(build):
    table = "child\tparent\nA\t{}\n".format
    pack = build({"categories.bak": table("Old"), "categories.tsv": table("New")})
    assert pack.manifest.root == "New"


def test_kept_tables_survive_being_built_from(tables):
    folder = tables(SQL)
    assert build_from_files("wiki", [folder], BuildOptions(inherit=False)).manifest.articles == 8
    assert (folder / "categories.tsv.gz").exists()


def test_two_builds_of_one_name_do_not_run_at_once(build):
    with open_workspace("wiki", Report()), pytest.raises(PackError, match="Another process"):
        build(SQL)


@pytest.mark.parametrize("name", ["../outside", "", "Starter"])
def test_a_bad_name_is_refused_before_any_work(build, report, name):
    with pytest.raises(OptionsError):
        build(SQL, name)
    assert report.steps == []
