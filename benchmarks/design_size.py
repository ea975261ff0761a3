"""Time and memory of building a synthetic wiki of the design size, and of one a tenth of it.

    python -m benchmarks.design_size --work FOLDER [--scales 0.1 1]

It needs 10 GB of disk in FOLDER, and leaves the packs under FOLDER/home.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

_OPEN = """
import sys, time
start = time.perf_counter()
from topicwalk.pack import open_pack
loaded = time.perf_counter()
open_pack(sys.argv[1])
print(loaded - start, time.perf_counter() - loaded)
"""


def measured(command, home):
    """The command's output, wall seconds, CPU seconds and peak resident gigabytes."""
    start = time.perf_counter()
    environment = os.environ | {"TOPICWALK_HOME": str(home)}
    child = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return (
        output,
        time.perf_counter() - start,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * 1024 / 1e9,
    )


def build(work, home, scale):
    folder, name = work / f"wiki-{scale:g}", "large" if scale == 1 else f"scale-{scale:g}"
    if not folder.exists():
        draft = work / "draft"
        command = [sys.executable, "-m", "benchmarks.synthetic_wiki", draft, f"--scale={scale}"]
        subprocess.run(command, check=True)
        draft.rename(folder)
    topicwalk = Path(sys.executable).with_name("topicwalk")
    command = [topicwalk, "pack", "build", name, "--from", folder, "--language=en", "--json"]
    output, wall, cpu, memory = measured(command, home)
    imports, opening = map(float, measured([sys.executable, "-c", _OPEN, name], home)[0].split())
    facts = json.loads(output)
    counts = {
        key: facts[key] for key in ("articles", "categories", "edges", "memberships", "phrases")
    }
    times = {
        "wall_s": wall,
        "cpu_s": cpu,
        "peak_gb": memory,
        "import_s": imports,
        "open_s": opening,
    }
    return {"scale": scale, **counts, "pack_gb": facts["size"] / 1e9, **times}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--home", type=Path, help="where the packs go")
    parser.add_argument("--scales", type=float, nargs="+", default=[0.1, 1])
    arguments = parser.parse_args()
    home = arguments.home or arguments.work / "home"
    build(arguments.work, home, 0.005)  # Compiles the kernels and the starter.
    rows = []
    for scale in arguments.scales:
        rows.append(build(arguments.work, home, scale))
        print(json.dumps({key: round(value, 4) for key, value in rows[-1].items()}), flush=True)
    if len(rows) > 1:
        wall, cpu = (rows[-1][key] / rows[0][key] for key in ("wall_s", "cpu_s"))
        print(f"Last over first: {wall:.1f} times the wall time, {cpu:.1f} times the CPU time.")


if __name__ == "__main__":
    main()
