"""The thesis's Figures 3.6 and 3.8, for any pack."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import zeta

from topicwalk.analysis.analysis import VIEWS, Summary
from topicwalk.analysis.degrees import Degrees
from topicwalk.analysis.distances import PathLengths
from topicwalk.extras import require

_OURS, _REFERENCE = "#2166ac", "#d6604d"


def plot_degrees(summary: Summary, path: Path) -> None:
    figure, (left, right) = _two_panels(f"Degrees in the pack {summary.pack!r}")
    _degrees(left, summary.in_degree, "In-degree (subcategories)")
    _degrees(right, summary.out_degree, "Out-degree (parents)")
    figure.savefig(path)


def plot_path_lengths(summary: Summary, path: Path) -> None:
    figure, panels = _two_panels(f"Shortest paths in the pack {summary.pack!r}")
    for panel, name in zip(panels, VIEWS, strict=True):
        view = getattr(summary, name)
        ours, chance = view.path_length, view.random_path_length
        if ours.counts:
            panel.bar(*_shares(ours), color=_OURS, label=_legend("categories", ours))
            panel.plot(*_shares(chance), color=_REFERENCE, label=_legend("random graph", chance))
            panel.legend(frameon=False, loc="upper right", fontsize="small")
        panel.set(title=name.capitalize(), xlabel="Length", ylabel="Share of joined pairs")
        panel.margins(y=0.2)
        panel.locator_params(axis="x", integer=True)
    figure.savefig(path)


def _two_panels(title: str) -> tuple[Any, Any]:
    figure = require("matplotlib.figure", "plots").Figure((11, 4.5), 130, layout="constrained")
    figure.suptitle(title, parse_math=False)
    panels = figure.subplots(1, 2)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _degrees(panel: Any, degrees: Degrees, name: str) -> None:
    panel.set(xlabel=name, ylabel="Categories")
    if not degrees.highest:
        return
    values, counts = np.array([pair for pair in degrees.counts if pair[0]]).T
    panel.loglog(values, counts, "o", color=_OURS, markersize=3.5)
    panel.set_ylim(bottom=0.6)
    if fit := degrees.best_power_law:
        ends = np.array([fit.xmin, degrees.highest], float)
        expected = fit.tail * ends**-fit.exponent / zeta(fit.exponent, fit.xmin)
        label = f"best power law: exponent {fit.exponent:.2f} from degree {fit.xmin}"
        panel.plot(ends, expected, color=_REFERENCE, label=label)
        panel.legend(frameon=False, loc="upper right", fontsize="small")


def _shares(lengths: PathLengths) -> tuple[np.ndarray, np.ndarray]:
    counts = np.array(lengths.counts[1:])
    return np.arange(1, len(counts) + 1), counts / counts.sum()


def _legend(name: str, lengths: PathLengths) -> str:
    sampled = "" if lengths.exact else f" (sampled from {lengths.sources:,} sources)"
    return f"{name}: mean {lengths.mean:.2f}{sampled}"
