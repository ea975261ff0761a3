import gzip
import http.server
import json
import os
import pty
import re
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from support.packs import make_pack
from topicwalk.errors import InputError, OptionsError
from topicwalk.output import read_results
from topicwalk.pipeline import Pipeline
from topicwalk_services.cli import classify_run
from topicwalk_services.cli.classify import app

TOPICWALK = str(Path(sys.executable).with_name("topicwalk"))
TEXTS = ["The Supreme Court sat.", "Miles Davis played.", " "]
TOPICS = ["Law", "Music", None]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    pack = make_pack(
        tmp_path_factory.mktemp("pack"),
        categories=[("Law", "Root"), ("Music", "Root"), ("Courts", "Law"), ("Jazz", "Music")],
        articles=[("Supreme Court", "Courts"), ("Miles Davis", "Jazz")],
    )
    return ["--pack", pack.name, "--topic", "Law", "--topic", "Music"]


@pytest.fixture
def classify(options, tmp_path, monkeypatch):
    """Runs in this process, on small batches, in a folder that holds in.jsonl with 60 rows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(classify_run, "_BATCH_BYTES", 100)
    rows = [{"text": TEXTS[n % 3], "n": f"n{n}"} for n in range(60)]
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return lambda *given: CliRunner().invoke(app, [*given, *options], catch_exceptions=False)


def first_topics(rows):
    rows = map(json.loads, rows.splitlines()) if isinstance(rows, str | bytes) else rows
    return [row["topics"][0]["name"] if row["topics"] else None for row in rows]


def files():
    return sorted(os.listdir())


def test_a_pipe_gets_json_lines_in_order_from_any_number_of_workers(classify):
    one = classify("in.jsonl", "--explain")
    assert (first_topics(one.stdout), one.stderr) == (TOPICS * 20, "")
    assert classify("in.jsonl", "--explain", "--workers", "3").stdout == one.stdout


def test_text_and_format(classify):
    result = classify("--text", TEXTS[0], "--text", "\ud83d", "--format", "csv", "--top", "1")
    header, first, second = result.stdout.splitlines()
    assert header == "id,status,topic_1,score_1,relevance_1,error,language"
    assert (first[:9], second) == ("1,ok,Law,", "2,no_evidence,,,,,")


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet", "xlsx", "json", "jsonl.gz"])
def test_output_by_ending_with_kept_columns(classify, ending):
    result = classify("in.jsonl", "-o", f"out.{ending}", "--keep", "n")
    rows = [row for batch in read_results(f"out.{ending}") for row in batch]
    assert (first_topics(rows), rows[59]["kept"]) == (TOPICS * 20, {"n": "n59"})
    assert result.stderr == f"60 documents, written to out.{ending}: 40 ok, 20 no_evidence\n"
    assert files() == ["in.jsonl", f"out.{ending}"]


def test_error_rows_are_reported_and_fail_the_run_only_if_all_do(classify):
    Path("bad.jsonl").write_text("{bad\n")
    some, every = classify("in.jsonl", "bad.jsonl"), classify("bad.jsonl")
    assert (some.exit_code, every.exit_code) == (0, 1)
    assert "1 error\nfirst error: bad.jsonl: line 1: not valid JSON" in some.stderr


def test_unknown_names_are_reported(classify, monkeypatch):
    vectorize = Pipeline.vectorize

    def counting(pipeline, batch, documents):
        return vectorize(pipeline, batch, documents)._replace(
            unknown={"categories": len(documents)}
        )

    monkeypatch.setattr(Pipeline, "vectorize", counting)
    assert "60 categories from one stage were unknown" in classify("in.jsonl").stderr


@pytest.mark.parametrize("output", ["in.jsonl", "./soft.jsonl", "hard.jsonl"])
@pytest.mark.parametrize("given", ["in.jsonl", "."])
def test_the_input_is_never_overwritten(classify, given, output):
    before = Path("in.jsonl").read_bytes()
    os.symlink("in.jsonl", "soft.jsonl")
    os.link("in.jsonl", "hard.jsonl")
    with pytest.raises(OptionsError, match="overwrite the input"):
        classify(given, "-o", output)
    assert Path("in.jsonl").read_bytes() == before


def interrupt(classify, *arguments):
    vectorize, calls = Pipeline.vectorize, iter(range(3))

    def failing(*given):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return vectorize(*given)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Pipeline, "vectorize", failing)
        assert "--resume goes on" in classify(*arguments).stderr


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
def test_an_interrupted_run_leaves_the_old_file_and_can_be_finished(classify, output):
    classify("in.jsonl", "-o", output)
    whole = Path(output).read_bytes()
    Path(output).write_text("old")
    Path(output).chmod(0o600)
    interrupt(classify, "in.jsonl", "-o", output)
    assert Path(output).read_text() == "old"
    with open(f"{output}.partial", "a") as partial:
        partial.write('{"id": "half a row, as a kill leaves')
    result = classify("in.jsonl", "-o", output, "--resume", "--workers", "2")
    assert re.fullmatch(r"going on after \d+ documents\n60 documents.*40 ok.*\n", result.stderr)
    assert (Path(output).read_bytes(), Path(output).stat().st_mode & 0o777) == (whole, 0o600)
    assert files() == ["in.jsonl", output]


def test_resuming_another_run_is_refused(classify):
    interrupt(classify, ".", "-o", "out.jsonl")
    with pytest.raises(OptionsError, match="have changed"):
        classify(".", "-o", "out.jsonl", "--resume", "--top", "1")
    assert "going on" in classify(".", "-o", "out.jsonl", "--resume").stderr
    interrupt(classify, "in.jsonl", "-o", "out.jsonl")
    Path("in.jsonl").write_text('{"text": "new"}')
    with pytest.raises(OptionsError, match="have changed"):
        classify("in.jsonl", "-o", "out.jsonl", "--resume")


def test_two_runs_cannot_write_one_file(classify):
    with FileLock(".out.jsonl.lock"), pytest.raises(OptionsError, match="another run"):
        classify("in.jsonl", "-o", "out.jsonl")


def test_an_unreadable_input_leaves_no_file(classify):
    Path("in.csv").write_text("a,b\n1,2")
    with pytest.raises(InputError, match="'a', 'b'"):
        classify("in.csv", "-o", "out.csv")
    assert files() == ["in.csv", "in.jsonl"]


class Pages(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = f"<nav><a href=/>{TEXTS[1]}</a></nav><p>{TEXTS[0]}</p>".encode()
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", len(body) + (self.path == "/short"))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def test_urls(classify, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        paths = ("café.md?a=b.csv", "gone", "short")
        urls = [f"http://127.0.0.1:{server.server_port}/{path}" for path in paths]
        page, gone, short = map(json.loads, classify(*urls).stdout.splitlines())
        server.shutdown()
    assert (page["id"], [topic["name"] for topic in page["topics"]]) == (urls[0], ["Law"])
    assert "404" in gone["error"] and "cut off" in short["error"]


def test_compressed_standard_input(classify, options):
    data = gzip.compress(Path("in.jsonl").read_bytes())
    done = subprocess.run([TOPICWALK, "classify", *options], input=data, capture_output=True)
    assert first_topics(done.stdout) == TOPICS * 20


def test_a_closed_pipe_ends_quietly(classify, options):
    reading, writing = os.pipe()
    os.close(reading)
    command = [TOPICWALK, "classify", "in.jsonl", *options]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    environment = os.environ | {"COLUMNS": "140", "TERM": "xterm", "PYTHONUTF8": "1"}
    command = [TOPICWALK, "classify", *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        screen = b""
        with suppress(OSError):
            while data := os.read(ours, 1 << 16):
                screen += data
    os.close(ours)
    return screen.decode()


@pytest.mark.parametrize(("flags", "shown"), [([], "Law 1.00"), (["--explain"], "→ Courts → Law")])
def test_on_a_terminal_users_text_stays_text(classify, options, flags, shown):
    trick = "[red]:smile:\x1b]0;"
    row = {"id": trick, "text": f"{TEXTS[0]} {trick}", "n": trick}
    Path("trick.jsonl").write_text(json.dumps(row))
    screen = on_a_terminal("trick.jsonl", "in.jsonl", "--keep", "n", *flags, *options)
    assert "\x1b]" not in screen
    screen = re.sub(r"\x1b\[[\d;?]*\w", "", screen)
    assert screen.count("[red]:smile: ]0;") == 3
    assert shown in screen and "Documents by their first topic" in screen


def test_one_text_imports_nothing_that_it_does_not_need(classify, options):
    classify("--text", TEXTS[0])
    command = [sys.executable, "-X", "importtime", TOPICWALK, "classify", "--text", "a", *options]
    imported = set(subprocess.run(command, capture_output=True, text=True).stderr.split())
    assert "numba" in imported
    assert not imported & {"pyarrow", "rich", "topicwalk.documents", "lxml", "aiohttp", "celery"}


def test_a_terminal_says_when_no_topic_fits(classify):
    text = "The jury heard the appeal in court, and the judge read the verdict on the radio."
    for more in [], ["--text", "A violin sonata"]:
        screen = on_a_terminal("--topic", "Music", "--text", text, *more)
        assert screen.count("none of these fits well") == 1
