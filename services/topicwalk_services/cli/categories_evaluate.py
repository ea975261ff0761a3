"""`topicwalk categories evaluate`."""

from __future__ import annotations

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topicwalk.errors import OptionsError
from topicwalk.extras import require
from topicwalk.options import STARTER
from topicwalk.pack import open_pack
from topicwalk_services.cli.article_rows import counted, print_json, print_table
from topicwalk_services.cli.common import JsonOption, PackOption, progress, say

if TYPE_CHECKING:
    from topicwalk.articles.categories.masking import MaskedResult
    from topicwalk.articles.categories.protocol import CategoryResult

_MEASURES = ["Precision", "Recall", "F1"]


def _count(help: str, least: int = 0) -> Any:
    return typer.Option(metavar="N", min=least, help=help)


def evaluate(
    pack: PackOption = STARTER,
    category: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Test these, not the largest.")
    ] = None,
    min_members: Annotated[int, _count("The smallest category to test.", 10)] = 50,
    limit: Annotated[int, _count("The most categories to test.")] = 40,
    sample: Annotated[int, _count("The most members in a balanced sample.", 10)] = 780,
    study: Annotated[int, _count("Categories that get selection, grid search and curves.")] = 4,
    subcategories: Annotated[
        bool, typer.Option("--subcategories", help="Their members are members too.")
    ] = False,
    masking: Annotated[bool, typer.Option(help="Also test 'suggest' on masked articles.")] = True,
    seed: Annotated[int, _count("Chooses the samples and the masked articles.")] = 0,
    plots: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save the figures there, as SVG.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Run the paper's protocol, and test the suggestions."""
    from topicwalk.articles.categories.masking import evaluate_masked
    from topicwalk.articles.categories.plots import save_plots
    from topicwalk.articles.categories.protocol import Protocol, summarize

    require("sklearn", "articles")
    if plots:
        require("matplotlib", "plots")
        if plots.is_file():
            raise OptionsError(f"{plots} is a file: give --plots the name of a folder")
        plots.mkdir(parents=True, exist_ok=True)
    opened = open_pack(pack)
    protocol = Protocol(opened, subcategories=subcategories, seed=seed)
    chosen = protocol.named(category) if category else protocol.largest(min_members, limit)
    if not chosen and limit:
        say(f"No category has {min_members} members, and other articles to tell them from.")
    running = protocol.run(chosen, sample=sample, studied=study)
    results = list(counted(running, "Testing categories", len(chosen)))
    with progress() as bars:
        bars.add_task("Testing suggestions", total=None)
        masked = evaluate_masked(opened, seed) if masking else None

    if json:
        print_json({**summarize(results), "categories": results, "masked": masked})
    else:
        _print_protocol(results)
        _print_studies(results)
        _print_masked(masked)
    for path in save_plots(plots, results, masked) if plots else ():
        say(f"Wrote {path}")


def _print_protocol(results: list[CategoryResult]) -> None:
    from topicwalk.articles.categories.protocol import OURS, PAPER, summarize

    if not results:
        return
    print_table(
        ["Category", "Members", "Sample", "F1, paper's", *_MEASURES],
        [
            (r.name, r.members, r.sample, r.features[PAPER].f1, *astuple(r.features[OURS]))
            for r in results
        ],
        f"Balanced samples, 10 folds: {PAPER} (the paper's), then {OURS}",
    )
    summary = summarize(results)
    for key, heading, title in (
        ("features", "Features", "Means over these categories, by logistic regression"),
        ("learners", "Learner", f"Learners, on {PAPER}"),
    ):
        means = [(name, *astuple(measures)) for name, measures in summary[key].items()]
        print_table([heading, *_MEASURES], means, title)


def _print_studies(results: list[CategoryResult]) -> None:
    studies = [(result.name, result.study) for result in results if result.study]
    if not studies:
        return
    print_table(
        ["Category", "Selected features", "F1", "Best SVM's F1"],
        [(name, s.selected, s.with_selected.f1, max(map(max, s.svm_grid))) for name, s in studies],
        "Feature selection and grid search (optimistic: chosen on the sample that scores them)",
    )
    print_table(
        ["Category", "Articles", "F1, all", "F1, selected"],
        [
            (name if at == 0 else "", *astuple(point))
            for name, study in studies
            for at, point in enumerate(study.curve)
        ],
        "Learning curves",
    )


def _print_masked(masked: MaskedResult | None) -> None:
    if masked is None:
        return
    print_table(
        ["Score", "Articles", "Mean score", "Right"],
        [
            (f"{b.low:.1f} to {b.high:.1f}", b.articles, b.score, b.right)
            for b in masked.calibration
        ],
        f"First suggestions for {masked.scored:,} articles whose categories were masked",
    )
    print(f"The first is right for {masked.first:.3f}, and one of three for {masked.in_three:.3f}.")
