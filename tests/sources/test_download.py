import hashlib
import json
import re

import pytest
from typer.testing import CliRunner

from support.mirror import dump_server
from support.wikis import SMALL, files_of
from topicwalk.errors import OptionsError, ServiceError
from topicwalk.sources import mirror
from topicwalk.sources.catalogue import newest_dump
from topicwalk_services.cli.pack import app

SQL = files_of(SMALL, "new sql")
TEXT = {
    f"pages-articles{n}.xml.bz2": x for n, x in enumerate(files_of(SMALL, "xml parts").values())
}
PAGE = "20261201-page.sql.gz"


@pytest.fixture
def server(monkeypatch, home):
    monkeypatch.setitem(mirror.RETRIES, "status", 2)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with dump_server() as server:
        server.publish("enwiki", "20261101", SQL | TEXT)
        server.publish("enwiki", "20261201", SQL | TEXT | {"index.txt.bz2": b"1:2:A"})
        yield server


@pytest.fixture
def download(server, tmp_path, report):
    def download():
        client = mirror.Mirror(server.url)
        paths = client.download(newest_dump(client, "enwiki").files, tmp_path / "got", report)
        return {path.name.split("-", 2)[2]: path.read_bytes() for path in paths}

    return download


def run(server, *arguments):
    command = ["build", "wiki", "--wiki", "enwiki", "--mirror", server.url, "--no-inherit"]
    return CliRunner().invoke(app, [*command, *arguments], catch_exceptions=False)


def test_one_command_builds_the_pack_by_wikimedias_rules(server, home):
    result = run(server, "--json", "--contact", "me@example.org")
    facts = json.loads(result.stdout)
    assert (facts["date"], facts["articles"], facts["words"] > 0) == ("2026-12-01", 8, True)
    assert re.search(r"enwiki of 2026-12-01 from .*: 7 files, \d\.\d kB", result.stderr)
    assert 1 < server.most_open <= 3
    for _, headers in server.requests:
        assert re.fullmatch(r"topicwalk/\S+ \(me@example.org\) \S+/\S+", headers["User-Agent"])
    assert not server.fetched("pagelinks.sql.gz")
    assert not (home / "builds" / "wiki").exists()


def test_no_text_and_links(server):
    facts = json.loads(run(server, "--json", "--no-text", "--links").stdout)
    assert (facts["words"], facts["links"]) == (0, 7)
    assert not server.fetched(".xml.bz2")


def test_a_dry_run_downloads_nothing(server):
    assert PAGE in run(server, "--dry-run").stderr
    assert not server.fetched(".gz")


def test_an_unfinished_dump_is_passed_over_only_if_it_lacks_what_is_needed(server):
    server.publish("enwiki", "20270101", SQL | TEXT, unfinished=["articlesmultistreamdump"])
    server.publish("enwiki", "20270120", SQL | TEXT, unfinished=["linktargettable"])
    server.files["/enwiki/20270201/index.html"] = b"begun"
    client = mirror.Mirror(server.url)
    assert newest_dump(client, "enwiki").date == "2026-12-01"
    assert newest_dump(client, "enwiki", text=False).date == "2027-01-01"


def test_the_text_is_found_whatever_its_job_is_called(server, download):
    status = "/enwiki/20261201/dumpstatus.json"
    server.files[status] = server.files[status].replace(b"multistreamdump", b"dumprecombine")
    assert TEXT.items() < download().items()
    assert server.fetched(PAGE)


@pytest.mark.parametrize("answers_to_head", [[], [501]])
def test_the_newer_export_supplies_the_text_when_a_run_has_none(server, download, answers_to_head):
    server.publish("enwiki", "20270101", SQL)
    server.faults["articles0.xml.bz2"] = list(answers_to_head)
    exports, sums = "/other/mediawiki_content_current/enwiki", ""
    for name, content in TEXT.items():
        server.files[f"{exports}/2027-01-01/xml/bzip2/enwiki-x-{name}"] = content
        sums += f"{hashlib.sha256(content).hexdigest()}  enwiki-x-{name}\n"
    server.files[f"{exports}/2027-01-01/xml/bzip2/SHA256SUMS"] = sums.encode()
    server.files[f"{exports}/2027-02-01/xml/bzip2/unfinished"] = b"x"
    assert TEXT.items() < download().items()
    assert not server.fetched(PAGE)


@pytest.mark.parametrize(
    "faults", [["cut"] * 5, [429, 503], ["garble"], ["cut", "no range"], ["cut", "garble"]]
)
def test_a_download_outlasts_faults(server, download, faults):
    server.faults[PAGE] = list(faults)
    assert download()["page.sql.gz"] == SQL["page.sql.gz"]
    assert len(server.fetched(PAGE)) > 1


def test_a_second_run_asks_only_for_what_is_missing(server, download):
    server.faults[PAGE] = ["cut", 503, 503, 503]
    with pytest.raises(ServiceError, match="Run the command again"):
        download()
    server.faults.clear()
    download()
    assert server.fetched(PAGE)[-1]["Range"] == f"bytes={len(SQL['page.sql.gz']) // 2}-"
    server.requests.clear()
    download()
    assert not server.fetched(".gz")


@pytest.mark.parametrize(
    ("faults", "message"),
    [(["garble"] * 2, "sha1 checksum"), ([403], "403.*--contact"), ([404], "does not have it")],
)
def test_a_file_that_cannot_be_had_is_never_kept(server, download, tmp_path, faults, message):
    server.faults[PAGE] = faults
    with pytest.raises(ServiceError, match=message):
        download()
    assert not (tmp_path / "got" / f"enwiki-{PAGE}").exists()


def test_a_listed_name_cannot_lead_out_of_the_folder(server, download):
    server.publish("enwiki", "20270101", SQL | {"../../x.xml.bz2": b"x"})
    with pytest.raises(ServiceError, match="unusable name"):
        download()


def test_unknown_wikis_and_mirrors(server):
    with pytest.raises(OptionsError, match="Did you mean enwiki"):
        newest_dump(mirror.Mirror(server.url), "en")
    with pytest.raises(OptionsError, match="no database name"):
        newest_dump(mirror.Mirror(server.url), "en.wikipedia.org")
    with pytest.raises(OptionsError, match="http or https"):
        mirror.Mirror("dumps.example.org")


def test_what_a_dump_lacks_is_named(server):
    server.publish("dewiki", "20270101", SQL, unfinished=["pagelinkstable"])
    with pytest.raises(ServiceError, match="20270101 lacks pagelinkstable"):
        newest_dump(mirror.Mirror(server.url), "dewiki", text=False, links=True)
