"""What `pack analyze` prints without --json."""

from collections.abc import Callable
from typing import Any

from rich.table import Table

from topicwalk.analysis.analysis import Summary, View
from topicwalk.analysis.degrees import Degrees, PowerLaw
from topicwalk.analysis.distances import PathLengths
from topicwalk_services.cli.common import console, printable
from topicwalk_services.cli.tables import plain_table

_NONE = "-"
_SAMPLED = "~"


def show_analysis(summary: Summary, top: list[dict[str, Any]]) -> None:
    console().print(_overview(summary), soft_wrap=True)
    for table in (_views(summary), _degrees(summary), _categories(summary, top)):
        console().print()
        console().print(table)
    if summary.sampled:
        console().print(
            f"\n{_SAMPLED} is sampled: estimated by searches from random categories (seed "
            f"{summary.seed}), with ± one standard error. --sources N or --exact search from more.",
            style="dim",
        )


def _overview(summary: Summary) -> str:
    parts = summary.components
    lines = {
        "pack": summary.pack,
        "categories": f"{summary.nodes:,}",
        "components": f"{parts.count:,}; the largest holds {parts.largest_share:.2%} "
        f"({parts.largest:,}); {parts.isolated:,} with no edge",
        "in cycles": f"{parts.in_cycles:,}; the largest group has {parts.largest_cycle_group:,}"
        if parts.in_cycles
        else "0",
        "triangles": f"{summary.triangles:,}; transitivity {summary.transitivity:.3g}",
    }
    return "\n".join(f"{name:<12}{value}" for name, value in lines.items())


def _views(summary: Summary) -> Table:
    rows: dict[str, Callable[[View], str]] = {
        "Edges": lambda view: f"{view.edges:,}",
        "Density": lambda view: f"{view.density:.3g}",
        "Mean shortest path": lambda view: _mean(view.path_length),
        "  in a random graph": lambda view: _mean(view.random_path_length),
        "Longest shortest path": lambda view: _longest(view.path_length),
        "Pairs joined by a path": lambda view: _joined(view.path_length),
        "Clustering": lambda view: f"{view.clustering:.3g}",
        "  expected at random": lambda view: f"{view.random_clustering:.3g}",
        "Small world (sigma)": _small_world,
    }
    if summary.sampled:
        rows["Sources for paths"] = lambda view: _sources(view.path_length)
        rows["Sources for betweenness"] = lambda view: _sources(view.betweenness)
    table = plain_table("", "Directed", "Undirected")
    for name, cell in rows.items():
        table.add_row(name, cell(summary.directed), cell(summary.undirected))
    return table


def _mark(*samples: Any) -> str:
    return "" if all(sample.exact for sample in samples) else _SAMPLED


def _mean(lengths: PathLengths) -> str:
    if lengths.mean is None:
        return _NONE
    error = "" if lengths.exact else f" ± {lengths.standard_error:.2f}"
    return f"{_mark(lengths)}{lengths.mean:.2f}{error}"


def _longest(lengths: PathLengths) -> str:
    return f"{lengths.longest:,}" + ("" if lengths.exact else " or more")


def _joined(lengths: PathLengths) -> str:
    return "100%" if lengths.joined == 1 else f"{_mark(lengths)}{100 * lengths.joined:.3g}%"


def _small_world(view: View) -> str:
    if view.sigma is None:
        return _NONE
    sigma = f"{_mark(view.path_length, view.random_path_length)}{view.sigma:,.1f}"
    return f"{'yes' if view.small_world else 'no'} ({sigma})"


def _sources(sample: Any) -> str:
    return "all" if sample.exact else f"{sample.sources:,}"


def _degrees(summary: Summary) -> Table:
    rows: dict[str, Callable[[Degrees], str]] = {
        "Mean": lambda degrees: f"{degrees.mean:.2f}",
        "Highest": lambda degrees: f"{degrees.highest:,}",
        "Power law, thesis": lambda degrees: _power_law(degrees.power_law),
        "Power law, best fit": lambda degrees: _power_law(degrees.best_power_law),
    }
    table = plain_table("", "In-degree (children)", "Out-degree (parents)")
    for name, cell in rows.items():
        table.add_row(name, cell(summary.in_degree), cell(summary.out_degree))
    return table


def _power_law(fit: PowerLaw | None) -> str:
    return f"{fit.exponent:.2f} (xmin {fit.xmin}, n {fit.tail:,})" if fit else _NONE


def _categories(summary: Summary, top: list[dict[str, Any]]) -> Table:
    table = plain_table("Category", "Out", "In", "Clustering", "Betweenness", "PageRank")
    for row in top:
        table.add_row(
            printable(row["category"]),
            f"{row['out_degree']:,}",
            f"{row['in_degree']:,}",
            f"{row['clustering']:.3f}",
            f"{_mark(summary.directed.betweenness)}{row['betweenness']:,.0f}",
            f"{row['pagerank']:.6f}",
        )
    return table
