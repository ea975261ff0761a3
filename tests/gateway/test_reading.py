"""A file gives the same rows through Python, the command line and an upload."""

import codecs
import subprocess

import pytest

from benchmarks.cluster import TOPICWALK
from support.reading import warc
from support.services import rows, undisturbed
from topicwalk.documents import ReadOptions

TEXTS = ["The jury acquitted the defendant", "The violinist played a sonata in a café"]
MAIL = "From a Thu Jan  1 00:00:00 2026\nSubject: Yesterday\n\n{}\n\n".format
FILES = {
    "a.tsv": "".join(f"{text}\tx\n" for text in TEXTS).encode("cp1252"),
    "a.mbox": "".join(map(MAIL, TEXTS)).encode(),
    "a.wet": warc(*((text.encode(), "conversion", "text/plain") for text in TEXTS)),
}


@pytest.mark.parametrize("name", FILES)
def test_an_upload_is_read_as_in_python(gateway, tmp_path, name):
    (path := tmp_path / name).write_bytes(FILES[name])
    options = {"no_header": name == "a.tsv"}
    expected = undisturbed(path, ReadOptions(**options))
    assert expected.count(b'"status":"ok"') == 2
    assert rows(gateway.client(), gateway.client().submit(path, **options)) == expected


def test_the_command_takes_a_table_without_a_header(tmp_path):
    (path := tmp_path / "a.tsv").write_bytes(FILES["a.tsv"])
    found = subprocess.check_output([*TOPICWALK, "classify", path, "--no-header", "--text-field=1"])
    assert found == undisturbed(path, ReadOptions(no_header=True))


def test_csv_has_a_byte_order_mark_only_when_asked(gateway):
    client = gateway.client()
    job = client.wait(client.submit(TEXTS))
    plain, marked = (b"".join(client.download(job, "csv", bom=bom)) for bom in (False, True))
    assert plain.startswith(b"id,") and marked == codecs.BOM_UTF8 + plain
