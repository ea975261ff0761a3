"""CPU seconds and memory of `topicwalk report`, from its start to its end, on synthetic results."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path

from benchmarks.common import print_table
from topicwalk.options import Options
from topicwalk.output import Layout, convert
from topicwalk.results import Result, Topic, to_lines
from topicwalk.topics.sets import DEFAULT

BLOCK = 1_000


def write_results(path: Path, rows: int) -> None:
    """Three topics a row, a date in ten years, and three of 1,000 tags."""
    chance = random.Random(0)

    def result(number: int) -> Result:
        names = chance.sample(list(DEFAULT), 3)
        topics = [Topic(n, round(chance.random(), 6), round(chance.random(), 6)) for n in names]
        day = date(2016, 1, 1) + timedelta(chance.randrange(3_650))
        tags = ";".join(f"tag {int(1000 ** chance.random())}" for _ in range(3))
        kept = {"year": day.year, "day": f"{day:%d/%m/%Y}", "tags": tags}
        return Result(str(number), "ok", topics, kept=kept)

    blocks = [to_lines([result(number) for number in range(BLOCK)])] * (rows // BLOCK)
    with path.open("wb") as file:
        file.writelines(
            convert(blocks, path.suffix[1:], Layout.of(Options(), 3, ["year", "day", "tags"]))
        )


def measure(*arguments: object) -> list[str]:
    command = [sys.executable, "-m", "topicwalk_services.cli", "report", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    assert status == 0, command
    return [f"{usage.ru_utime + usage.ru_stime:.1f}", f"{usage.ru_maxrss / 1024:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    large = parser.parse_args().rows
    by_year, monthly = "--by year", "--by day --every month"
    cases = [(BLOCK, "jsonl", by_year, "html"), (BLOCK, "jsonl", monthly, "png")]
    cases += [(large, "jsonl", how, "html") for how in (by_year, monthly, "--by tags")]
    cases += [(large, format, by_year, "html") for format in ("parquet", "csv")]
    table: list[list[object]] = []
    # A child's peak memory starts from its parent's, so the files are made in another process.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as maker:
        for rows, format, how, ending in cases:
            path = Path(folder, f"results.{format}")
            maker.submit(write_results, path, rows).result()
            cost = measure(path, *how.split(), "-o", path.with_suffix(f".{ending}"))
            table.append([f"{rows:,}", format, f"`{how}`", ending, *cost])
    print_table(["Rows", "Results", "Options", "Report", "CPU seconds", "Peak MiB"], table)


if __name__ == "__main__":
    main()
