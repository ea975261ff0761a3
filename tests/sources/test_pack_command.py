import json

import pytest
from typer.testing import CliRunner

from support.wikis import ROOT, SMALL, save, sql_files
from topicwalk.errors import InputError, OptionsError, PackError
from topicwalk_services.cli.pack import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def names():
    return [pack["name"] for pack in json.loads(run("list", "--json").stdout)]


def test_build_list_info_and_remove(tmp_path):
    paths = sorted(save(tmp_path, sql_files(SMALL)).iterdir())
    built = run("build", "whole-life", "--from", *paths)
    assert "Reading categorylinks" in built.stderr
    assert built.stdout == run("info", "whole-life").stdout
    facts = json.loads(run("info", "whole-life", "--json").stdout)
    counts = [facts[key] for key in ("articles", "categories", "edges", "phrases", "root")]
    assert counts == [8, 9, 10, 10, ROOT]
    assert facts["words"] > 1000  # Inherited from the starter.
    assert {"starter", "whole-life"} <= set(names())
    assert "whole-life" in run("list").stdout
    run("remove", "whole-life")
    assert "whole-life" not in names()
    with pytest.raises(PackError, match="no pack named"):
        run("remove", "whole-life")


def test_an_unfinished_build_is_listed_and_can_be_removed(tmp_path):
    save(tmp_path, sql_files(SMALL))
    with pytest.raises(PackError):
        run("build", "half-done", "--from", tmp_path, "--root", "Nothing", "--no-inherit")
    assert "A build of half-done keeps" in run("list").stderr
    run("remove", "half-done")
    assert "half-done" not in run("list").stderr


def test_low_reach_of_plain_tables_is_reported(tmp_path, home):
    tables = {
        "categories.tsv": "child\tparent\nA\tTop\nB\tElsewhere\n",
        "articles.tsv": "article\tcategory\nW\tA\nX\tB\nY\tB\nZ\tB\n",
    }
    result = run(
        "build", "low", "--from", save(tmp_path / "in", tables), "--root=Top", "--no-inherit"
    )
    assert "Low reach: 25% of the articles" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ([], OptionsError),
        (["--from", "a", "--min-reach", "50"], OptionsError),
        (["--from", "a", "--language", "German"], OptionsError),
        (["--from", "no-such-file"], InputError),
    ],
)
def test_wrong_arguments(home, arguments, error):
    with pytest.raises(error):
        run("build", "wrong", *arguments)
