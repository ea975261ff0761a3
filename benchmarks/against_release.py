"""The speed of `transform` beside another checkout's, and the time to a first answer.

python -m benchmarks.against_release --data FOLDER --release CHECKOUT
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from benchmarks import common
from benchmarks.common import POST, TWEET, print_table
from benchmarks.labelled import Labelled
from benchmarks.library import topic_names

_TURNS = 5
# For each line of input, the CPU seconds to make a new classifier and get its answers.
_WORKER = """
import json, sys, time
from topicwalk import Classifier
cases = json.load(open(sys.argv[1]))
for line in sys.stdin:
    topics, texts = cases[line.strip()]
    start = time.process_time()
    Classifier(topics).transform(texts)
    print(time.process_time() - start, flush=True)
"""


def _worker(checkout: Path, cases: Path, home: Path) -> subprocess.Popen:
    environment = os.environ | {"PYTHONPATH": str(checkout / "shared"), "TOPICWALK_HOME": str(home)}
    command = [sys.executable, "-c", _WORKER, str(cases)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True)


def _seconds(worker: subprocess.Popen, case: str) -> float:
    print(case, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--release", type=Path, required=True, help="a checkout to compare with")
    given = arguments.parse_args()
    posts, tweets = common.texts(given.data, POST, 40_000), common.texts(given.data, TWEET, 100_000)
    in_house = (
        Labelled.read(given.data, "banking").labels + Labelled.read(given.data, "forums").labels
    )
    cases = {
        "27 topics, 1 kB": (None, posts),
        "500 topics, 1 kB": (topic_names(500), posts),
        "27 topics, 140 B": (None, tweets),
        "500 topics, 140 B": (topic_names(500), tweets),
        "100 in-house names, 1 kB": (in_house[:100], posts),
        "100 in-house names, one text": (in_house[:100], posts[:1]),
    }
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("cases").write_bytes(msgspec.json.encode(cases))
        ours = _worker(Path(__file__).parents[1], folder / "cases", folder / "ours")
        theirs = _worker(given.release, folder / "cases", folder / "theirs")
        rows = []
        with ours, theirs:
            for case in cases:
                turns = [(_seconds(ours, case), _seconds(theirs, case)) for _ in range(_TURNS)]
                now, before = map(min, zip(*turns, strict=True))
                rows.append([case, f"{now:.3f}", f"{before:.3f}", f"{before / now:.2f}"])
    print_table(["Work", "CPU seconds", "The release's", "Speed against it"], rows)


if __name__ == "__main__":
    main()
