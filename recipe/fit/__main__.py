"""Refits the constants of one stage on every second row of the labelled sets.

The stages, in the order in which they build on each other: words and vectors (of the recipe, whose
tables are made anew for each trial), linking, scores, relevance, calibration, learning, trees,
glossaries, discovery.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.labelled import OWN_LABELS, SUBJECTS, Labelled
from recipe.fit import objectives
from recipe.fit.constants import constants_of, search
from recipe.fit.linking import Linking
from recipe.fit.trees import Trees
from recipe.sources import CACHE

_OBJECTIVES = {
    "scores": objectives.accuracy,
    "relevance": objectives.relevance,
    "calibration": objectives.calibration,
}


def _of_tables(stage: str, sets: list[Labelled], cache: Path, work: Path) -> Callable[[], float]:
    from recipe.maker import TableMaker
    from recipe.taxonomy import read_categories
    from topicwalk.pack.starter import TABLES, compile_tables

    maker = TableMaker(read_categories(), cache)
    shutil.copytree(TABLES, work, dirs_exist_ok=True)

    def objective() -> float:
        (maker.write_words if stage == "words" else maker.write_vectors)(work)
        return objectives.accuracy(sets, compile_tables(work, work / "pack").path)

    return objective


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.fit", description=__doc__)
    parser.add_argument(
        "stage",
        choices=[
            "words",
            "vectors",
            *_OBJECTIVES,
            "learning",
            "trees",
            "glossaries",
            "linking",
            "discovery",
        ],
    )
    parser.add_argument("--data", type=Path, required=True, help="as for the benchmarks")
    parser.add_argument("--cache", type=Path, default=CACHE, help="the recipe's")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="fit these constants alone")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--write", action="store_true", help="put the new values into the source")
    given = parser.parse_args()
    constants = [c for c in constants_of(given.stage) if not given.only or c.name in given.only]
    sets = [Labelled.read(given.data, name).half(0) for name in (*OWN_LABELS, *SUBJECTS)]
    sets.append(sets[3].half(0).joined(sets[4].half(0)))  # In-house labels beside subjects.
    with tempfile.TemporaryDirectory() as work:
        if given.stage in _OBJECTIVES:
            objective: Callable[[], float] = partial(_OBJECTIVES[given.stage], sets)
        elif given.stage == "learning":
            objective = objectives.learning(sets[:-1], sets[-2])
        elif given.stage == "trees":
            objective = Trees(given.data)
        elif given.stage == "linking":
            objective = Linking(given.data)
        elif given.stage == "discovery":
            objective = partial(objectives.discovery, sets[:6])
        elif given.stage == "glossaries":
            from recipe.fit.glossaries import Glossaries

            objective = Glossaries(given.data, given.cache, Path(work))
        else:
            objective = _of_tables(given.stage, sets, given.cache, Path(work))
        print(f"at the end: {search(constants, objective, given.rounds):.4f}")
    for constant in constants if given.write else ():
        constant.write()


if __name__ == "__main__":
    main()
