"""The paper's four figures, and the calibration of the suggestions."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from topicwalk.articles.categories.learners import GRID_LOG_C, GRID_LOG_GAMMA
from topicwalk.articles.categories.masking import MaskedResult
from topicwalk.articles.categories.protocol import CategoryResult, Study, mean_measures
from topicwalk.extras import require

_Studies = dict[str, Study]


def save_plots(
    folder: Path, results: Sequence[CategoryResult], masked: MaskedResult | None = None
) -> list[Path]:
    """Write an SVG file for each figure that there is data for."""
    studies = {result.name: result.study for result in results if result.study}
    figures = {
        "features": (_features, results),
        "selection": (_selection, studies),
        "svm-grid": (_grid, studies),
        "learning-curves": (_curves, studies),
        "calibration": (_calibration, masked),
    }
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    # A name with dollar signs is not a formula, and the viewer has more fonts than we do.
    settings = {"text.parse_math": False, "svg.fonttype": "none"}
    with require("matplotlib", "plots").rc_context(settings):
        for name, (draw, data) in figures.items():
            if data:
                figure = require("matplotlib.figure", "plots").Figure((8, 6), layout="constrained")
                draw(figure.subplots(), data)  # type: ignore[operator]
                paths.append(folder / f"{name}.svg")
                figure.savefig(paths[-1])
    return paths


def _features(axes: Any, results: Sequence[CategoryResult]) -> None:
    means = mean_measures([result.features for result in results])
    axes.barh(list(means), [measures.f1 for measures in means.values()], color="lightsteelblue")
    for result in results:
        axes.plot([m.f1 for m in result.features.values()], list(means), "k|", alpha=0.4)
    axes.invert_yaxis()
    axes.set(xlim=(0, 1), xlabel="F1: the mean, and each category", title="Sets of features")


def _selection(axes: Any, studies: _Studies) -> None:
    counts = Counter(name for study in studies.values() for name in study.selected)
    axes.barh(*zip(*reversed(counts.most_common()), strict=True))
    axes.set(xticks=range(len(studies) + 1), xlabel="Categories", title="Features selected")


def _grid(axes: Any, studies: _Studies) -> None:
    grid = np.mean([study.svm_grid for study in studies.values()], 0)
    contours = axes.contourf(GRID_LOG_GAMMA, GRID_LOG_C, grid)
    axes.figure.colorbar(contours, label="Mean F1")
    axes.set(xlabel="log2 gamma", ylabel="log2 C", title="Grid search for the SVM")


def _curves(axes: Any, studies: _Studies) -> None:
    for name, study in studies.items():
        sizes = [point.articles for point in study.curve]
        (line,) = axes.plot(sizes, [point.all for point in study.curve], "o-", label=name)
        axes.plot(sizes, [point.selected for point in study.curve], "--", color=line.get_color())
    axes.legend()
    axes.set(xlabel="Articles", ylabel="F1", title="Learning curves (dashed: selected features)")


def _calibration(axes: Any, masked: MaskedResult) -> None:
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot([b.score for b in masked.calibration], [b.right for b in masked.calibration], "o-")
    axes.set(xlabel="Score", ylabel="Share that is right", title="First suggestions")
