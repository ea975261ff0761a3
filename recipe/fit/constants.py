"""Finding the fitted constants in the source, trying other values, and writing them back.

They are the assignments between a comment that names their stage and the next empty line.
A comment "At least X." behind one keeps it from going lower.
"""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
_FACTORS = (1.6, 1.25, 1.1)
_LEAST_GAIN = 2e-4  # Less is more likely chance than a better value.


class Constant(NamedTuple):
    path: Path
    name: str
    least: float

    def __str__(self) -> str:
        return f"{self.path.stem}.{self.name}"

    def _variables(self) -> dict[str, float]:
        parts = self.path.relative_to(ROOT).with_suffix("").parts
        return vars(import_module(".".join(parts).removeprefix("shared.")))

    def get(self) -> float:
        return self._variables()[self.name]

    def set(self, value: float) -> None:
        self._variables()[self.name] = value

    def write(self) -> None:
        text = self.path.read_text(encoding="utf-8")
        text = re.sub(rf"^({self.name} = )\S+", rf"\g<1>{self.get()}", text, flags=re.MULTILINE)
        self.path.write_text(text, encoding="utf-8")


def constants_of(stage: str) -> Iterator[Constant]:
    block = re.compile(rf"^#.*by `python -m recipe\.fit {stage}`.*\n((?:.+\n)+)", re.MULTILINE)
    for path in sorted([*ROOT.glob("recipe/**/*.py"), *ROOT.glob("shared/topicwalk/**/*.py")]):
        for lines in block.findall(path.read_text(encoding="utf-8")):
            for name, least in re.findall(r"(?m)^(\w+) = (?:.*At least (\S+)\.)?", lines):
                yield Constant(path, name, float(least or "-inf"))


def search(constants: list[Constant], objective: Callable[[], float], rounds: int) -> float:
    """Step each constant in turn while the objective rises, with smaller steps in each round."""
    best = objective()
    print(f"at the start: {best:.4f}", flush=True)
    for factor in (_FACTORS[min(round_, len(_FACTORS) - 1)] for round_ in range(rounds)):
        for constant in constants:
            start = kept = constant.get()
            for step in (factor, 1 / factor):
                while True:
                    constant.set(max(_stepped(kept, step), constant.least))
                    if constant.get() == kept or (value := objective()) < best + _LEAST_GAIN:
                        break
                    best, kept = value, constant.get()
                constant.set(kept)
                if kept != start:
                    print(f"{constant}: {start} to {kept}: {best:.4f}", flush=True)
                    break
    return best


def _stepped(value: float, factor: float) -> float:
    if isinstance(value, int):
        return max(value + (1 if factor > 1 else -1), 1)
    return float(f"{value * factor:.2g}")
