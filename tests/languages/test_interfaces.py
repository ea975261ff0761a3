"""`language` in files, on the command line and in jobs."""

import csv
import io
import json
import subprocess
from collections import Counter

import pytest

from benchmarks.cluster import STAGES, TOPICWALK, Cluster
from support.programs import need
from topicwalk.options import Options
from topicwalk.output import FORMATS, Layout, read_results
from topicwalk.output.writers import convert
from topicwalk.results import Result, to_lines


def test_a_mixed_job_through_redis_gives_the_command_lines_rows(tmp_path, football):
    codes = ["de", "zh", "en", "de", "ru", "ar"] * 40
    lines = [json.dumps({"text": football[code]}) for code in codes] + ['{"text": "42"}', "{"]
    (corpus := tmp_path / "mixed.jsonl").write_text("\n".join(lines))
    expected = subprocess.run([*TOPICWALK, "classify", corpus, "--explain"], capture_output=True)
    with Cluster(tmp_path) as cluster:
        cluster.redis(need("redis-server"))
        for stage in STAGES:
            cluster.worker(stage)
        client = cluster.gateway().client()
        job = client.submit(corpus, explain=True)
        rows = list(client.results(job))
        assert to_lines(rows).splitlines()[:-1] == expected.stdout.splitlines()[:-1]
        assert [row.language for row in rows] == [*codes, None, None]
        assert client.summary(job)["languages"] == Counter(codes)
        assert client.classify("pain", language="fr").language == "fr"


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("keep", [[], ["language"]])
def test_the_language_is_the_last_column_and_takes_no_kept_ones_name(tmp_path, format, keep):
    kept = dict.fromkeys(keep, "Deutsch") or None
    rows = [Result("1", "no_evidence", [], kept=kept, language=code) for code in ("de", None)]
    data = b"".join(convert([to_lines(rows)], format, Layout.of(Options(), 3, keep)))
    (path := tmp_path / f"rows.{format}").write_bytes(data)
    assert next(read_results(path)) == list(map(json.loads, to_lines(rows).splitlines()))
    if format == "csv":
        header = next(csv.reader(io.StringIO(data.decode())))
        assert header[: len(keep) + 2] == ["id", *keep, "status"]
        assert header[-2:] == ["error", "told_language" if keep else "language"]
