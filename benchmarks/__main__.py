"""Times every feature through every interface: python -m benchmarks --data FOLDER --work FOLDER

Each part runs in a process of its own and prints the tables behind the benchmark pages.
"""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.common import parser


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--work", type=Path, required=True, help="a folder with 35 GB free")
    arguments.add_argument("parts", nargs="*", help="all by default")
    given = arguments.parse_args()
    home = given.work / "home"
    data, large = ["--data", given.data], home / "packs" / "large"
    parts = {
        "design_size": ["--work", given.work / "wikis", "--home", home],  # It makes `large`.
        "library": [*data, "--large", large],
        "files": data,
        "files, large pack": [*data, "--pack", large.name, "--repeats", 1],
        "reading": data,
        "jobs": data,
        "splitting": data,
        "dumps": data,
        "article_text": [*data, "--work", given.work / "wikis"],
        "analysis": [*data, "--large", large, "--no-exact"],
        "articles": data,
        "report": [],
        "backends": data,
        "deployment": data,
        "accuracy": data,
        "learning": data,
        "taxonomy": [*data, "--sources", given.data.parent / "sources"],
        "languages": data,
        "linking": data,
        "discovery": data,
        "real_graph": data,
    }
    for name, options in parts.items():
        module = name.partition(",")[0]
        if module in given.parts or not given.parts:
            print(f"\n# {name}\n", flush=True)
            command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, options)]
            subprocess.run(command, env=os.environ | {"TOPICWALK_HOME": str(home)}, check=True)


if __name__ == "__main__":
    main()
