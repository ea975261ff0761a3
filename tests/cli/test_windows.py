"""Windows, as far as support/windows/sitecustomize.py simulates it."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

from benchmarks.cluster import TOPICWALK, Cluster
from support import wikis

WINDOWS = {"PYTHONPATH": str(Path(wikis.__file__).with_name("windows"))}


def test_a_gateway_runs_a_job_and_stops(tmp_path):
    with Cluster(tmp_path, WINDOWS, concurrency=1) as cluster:
        gateway = cluster.gateway()
        [row] = gateway.client().results(gateway.client().submit(["The court ruled."]))
        assert row.topics[0].name == "Law"
        assert gateway.terminate() == 0


def test_a_pack_is_built_and_its_japanese_root_is_printed_into_a_pipe(tmp_path):
    wiki = replace(wikis.SMALL, categories=wikis.SMALL.categories | {wikis.ROOT: ["主要"]})
    dump = wikis.save(tmp_path / "dump", {"a.xml": wikis.xml_dump(wiki, wikis.xml_pages(wiki))})
    command = [*TOPICWALK, "pack", "build", "a", "--from", dump, "--root", "主要", "--no-inherit"]
    env = os.environ | WINDOWS | {"TOPICWALK_HOME": str(tmp_path / "home")}
    run = subprocess.run(command, env=env, capture_output=True)
    assert run.returncode == 0, run.stderr
    assert "主要" in run.stdout.decode()
