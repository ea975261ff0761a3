import bz2
import gzip
import io
import lzma
import sys
import tarfile
import threading

import pytest
from xopen import xopen

from support.reading import Pipe, read, rows_of, saved, seven_zipped, source, tarred, zipped
from topicwalk.documents import read_documents
from topicwalk.errors import InputError, LimitError, MissingExtraError
from topicwalk.files import limits
from topicwalk.files.compression import open_compressed

CSV = b"id,text\na,one\nb,two\n"
CLEAN = [("a", "one"), ("b", "two")]


def zstd(data):
    def write(buffer):
        with xopen(buffer, "wb", format="zst", threads=0) as file:
            file.write(data)

    return saved(write)


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
ARCHIVERS = {"zip": zipped, "7z": seven_zipped, "tar.gz": tarred}


def packed(ending, data):
    return (COMPRESSORS.get(ending) or (lambda data: ARCHIVERS[ending]({"a.csv": data})))(data)


@pytest.mark.parametrize("ending", [*COMPRESSORS, *ARCHIVERS])
def test_packing_is_known_by_content_and_damage_is_an_error(ending):
    data = packed(ending, CSV)
    assert read(f"a.csv.{ending}", data) == CLEAN
    assert rows_of(read_documents(source("stdin", data, Pipe))) == CLEAN
    with pytest.raises(InputError, match="cut off or damaged"):
        read(f"a.csv.{ending}", data[:-9])


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_open_compressed_reads_every_stream_of_a_file(ending, tmp_path):
    path = tmp_path / "file"
    path.write_bytes(COMPRESSORS[ending](b"one\n") + COMPRESSORS[ending](b"two\n"))
    with open_compressed(path) as file:
        assert list(file) == [b"one\n", b"two\n"]
    cut = io.BytesIO(path.read_bytes()[:-3])
    with pytest.raises(InputError, match=r"^dump: "), open_compressed(cut, "dump") as file:
        file.read()
    assert not cut.closed


FILES = {
    ".git/config": b"hidden",
    "__MACOSX/._a.csv": b"\0",
    "a.csv": CSV,
    "b.png": b"\x89PNG",
    "c/d.jsonl.gz": gzip.compress(b'{"text": "three"}\n{'),
    "e.txt": b"",
}


@pytest.mark.parametrize("ending", [*ARCHIVERS, "folder"])
def test_a_bad_file_among_several_is_one_error_row(ending, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if ending == "folder":
        for name, data in FILES.items():
            (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "all" / name).write_bytes(data)
    else:
        (tmp_path / "all").write_bytes(ARCHIVERS[ending](FILES))
    rows = rows_of(read_documents("all"))
    assert rows[:2] == CLEAN
    assert rows[2] == ("all/b.png", "error: this is an image, which cannot be read as a document")
    assert rows[3] == ("4", "three")
    assert rows[4][1].startswith("error: all/c/d.jsonl: line 2: not valid JSON")
    assert rows[5:] == [("all/e.txt", "")]


def test_of_a_stack_exchange_dump_only_the_posts_are_read():
    row = '<{0}><row Id="1" {1}="{0}" /></{0}>'.format
    files = {"Comments.xml": row("comments", "Text"), "Posts.xml": row("posts", "Body")}
    data = seven_zipped(files | {"Users.xml": row("users", "AboutMe")})
    assert read("beer.stackexchange.com.7z", data) == [("1", "posts")]
    assert read("Comments.xml", files["Comments.xml"]) == [("1", "comments")]


def test_without_libarchive_the_error_names_the_remedy(monkeypatch):
    monkeypatch.setattr("ctypes.util.find_library", lambda name: None)
    monkeypatch.delenv("LIBARCHIVE", raising=False)
    for name in [name for name in sys.modules if name.startswith("libarchive")]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(MissingExtraError, match="apt install libarchive-tools"):
        read("a.7z", seven_zipped({"a.csv": CSV}))


def test_a_locked_archive_says_so():
    with pytest.raises(InputError, match="password"):
        read("a.7z", seven_zipped({"a.csv": CSV}, password="secret"))


@pytest.mark.parametrize("ending", ["gz", "bz2", "zip", "7z"])
def test_expansion_is_limited(ending, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1 << 20)
    threads = threading.active_count()
    with pytest.raises(LimitError, match="unpack it first"):
        read(f"a.csv.{ending}", packed(ending, CSV + b" " * (3 << 20)))
    assert threading.active_count() == threads


def test_layers_are_limited():
    data = CSV
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        data = gzip.compress(data)
    assert read("a", data) == CLEAN
    with pytest.raises(LimitError, match="layers"):
        read("a", gzip.compress(data))


def test_a_failing_store_is_not_called_a_damaged_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if self.tell() > 100_000:
                raise ConnectionError("the store is down")
            return super().read(size)

    data = gzip.compress(CSV * 20_000, compresslevel=0)
    with pytest.raises(ConnectionError):
        list(read_documents([source("a.csv.gz", data, Failing), source("b.csv", CSV)]))


def test_a_tar_that_is_cut_anywhere_before_its_end_is_an_error():
    data = gzip.decompress(tarred({"a.txt": b"one", "b" * 150 + ".txt": b"two"}))
    assert len(read("a.tar", data)) == 2
    for size in range(300, len(data.rstrip(b"\0")) + 1000, 128):
        with pytest.raises(InputError, match="cut off or damaged"):
            read("a.tar", data[:size])


def test_a_link_in_a_tar_is_an_error_row():
    def write(buffer):
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            entry = tarfile.TarInfo("b.txt")
            entry.type, entry.linkname = tarfile.LNKTYPE, "a.txt"
            archive.addfile(entry)

    ((name, text),) = read("a.tar", saved(write))
    assert (name, text.startswith("error: this is a link to a.txt")) == ("a.tar/b.txt", True)


def test_linked_folders_are_read_once_and_a_broken_link_is_an_error_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("all", "elsewhere"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(folder)
    for name, target in {"b": "../elsewhere", "c": ".", "d.txt": "gone"}.items():
        (tmp_path / "all" / name).symlink_to(target)
    assert rows_of(read_documents("all")) == [
        ("all/a.txt", "all"),
        ("all/b/a.txt", "elsewhere"),
        ("all/d.txt", "error: cannot be opened: No such file or directory"),
    ]


def test_a_bomb_of_good_rows_is_refused_before_they_are_classified(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 16 << 20)
    batches = read_documents(source("a.csv.gz", gzip.compress(b"text\n" + b"a\n" * (16 << 20))))
    given = []
    with pytest.raises(LimitError, match="unpack it first"):
        given.extend(map(len, batches))
    assert sum(given) < 1 << 20
