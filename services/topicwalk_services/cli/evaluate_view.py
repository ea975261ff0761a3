"""What `evaluate` shows on a terminal."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from topicwalk.evaluation.metrics import NO_ANSWER
from topicwalk.measures import Measures
from topicwalk_services.cli.classify_view import share_bar, topic_tree
from topicwalk_services.cli.common import console, printable
from topicwalk_services.cli.tables import plain_table

if TYPE_CHECKING:
    from topicwalk.evaluation.evaluator import Evaluation, Mistake
    from topicwalk.evaluation.ratings import Level, StudyScores

_NAME_WIDTH = 24
_CONFUSIONS = 15


def _section(title: str, *parts: RenderableType) -> None:
    console().print()
    for part in (Text(title, "bold"), *parts) if title else parts:
        console().print(part)


def _figures(scores: Measures) -> list[str]:
    return [f"{value:.3f}" for value in (scores.precision, scores.recall, scores.f1)]


def show_evaluation(result: Evaluation) -> None:
    headline = Text.assemble(
        (f"Accuracy {result.accuracy:.1%}", "bold"), f" on {result.documents:,} documents"
    )
    if 1 < result.top < len(result.topics):
        headline.append(f"; label in the top {result.top}: {result.top_accuracy:.1%}")
    headline.append(f"; coverage {result.coverage:.1%}")
    console().print(headline)
    table = plain_table("Topic", "Labelled", "Answered", "Precision", "Recall", "F1")
    table.add_column()
    for topic in result.topics:
        counts = f"{topic.support:,}", f"{topic.predicted:,}"
        table.add_row(printable(topic.name), *counts, *_figures(topic), share_bar(topic.f1, 10))
    table.add_row("Mean of the labels", "", "", *_figures(result.macro), style="bold")
    _section("", table)
    _tags(result)
    _confusion(result)
    if result.mistakes:
        _section("Worst mistakes")
    for mistake in result.mistakes:
        _mistake(mistake)


def _tags(result: Evaluation) -> None:
    if result.tags and result.best_tags:
        table = plain_table("Relevance", "Precision", "Recall", "Micro F1", "Macro F1")
        for tags, remark in ((result.tags, ""), (result.best_tags, ", the best")):
            name = f"{tags.threshold:g} or more{remark}"
            table.add_row(name, *_figures(tags.micro), f"{tags.macro.f1:.3f}")
        _section("All relevant topics as tags", table)
    if result.levels:
        table = plain_table("Level", "Labelled", "Accuracy", "Micro F1", "Macro F1")
        for each in result.levels:
            figures = (f"{value:.3f}" for value in (each.accuracy, each.micro.f1, each.macro.f1))
            table.add_row(str(each.level), f"{each.documents:,}", *figures)
        _section("", table)


def _confusion(result: Evaluation) -> None:
    """The matrix where it fits, and else its largest cells."""
    names = [topic.name for topic in result.topics]
    answers = names + [NO_ANSWER] * (result.coverage < 1)
    headings = [str(number) for number in range(1, len(names) + 1)] + ["none"]
    cell = len(f"{max(topic.support for topic in result.topics)}") + 2
    if _NAME_WIDTH + 6 + max(cell, 4) * len(answers) > console().width:
        _section("Commonest confusions (--json has the whole matrix)", _largest_cells(result))
        return
    table = plain_table("", *headings[: len(answers)])
    for number, label in enumerate(names, 1):
        counts = result.confusion.get(label, {})
        name = Text(f"{number:>2} {printable(label)}")
        name.truncate(_NAME_WIDTH + 3, overflow="ellipsis")
        cells = [
            Text(str(counts[answer]), "bold green" if answer == label else "")
            if answer in counts
            else Text(".", "dim")
            for answer in answers
        ]
        table.add_row(name, *cells)
    _section("Confusion: labels down, answers across", table)


def _largest_cells(result: Evaluation) -> Table:
    cells = [
        (count, label, answer)
        for label, answers in result.confusion.items()
        for answer, count in answers.items()
        if answer != label
    ]
    table = plain_table("Label")
    table.add_column("Answer", overflow="fold")
    table.add_column("Documents", justify="right")
    for count, label, answer in sorted(cells, key=lambda cell: -cell[0])[:_CONFUSIONS]:
        table.add_row(printable(label), printable(answer), f"{count:,}")
    return table


def _mistake(mistake: Mistake) -> None:
    line = Text.assemble(
        (printable(mistake.label), "green"),
        " taken for ",
        (printable(mistake.predicted), "red"),
        (f"  by {mistake.margin:.2f}, id {printable(mistake.id)}", "dim"),
    )
    parts: list[RenderableType] = [printable(mistake.text)]
    parts += [topic_tree(topic, 0) for topic in mistake.topics[:1] if topic.evidence]
    if mistake.categories:
        names = ", ".join(category.name for category in mistake.categories)
        parts.append(Text(printable(f"Categories: {names}"), "dim"))
    console().print(line)
    for part in parts:
        console().print(Padding(part, (0, 0, 0, 2), expand=False))


def show_sheet(written: dict[str, Any]) -> None:
    command = shlex.join(["topicwalk", "evaluate", written["sheet"], "--key", written["key"]])
    for line in (
        f"Wrote {written['rows']:,} rows for {written['texts']:,} texts to {written['sheet']}.",
        f"Keep {written['key']} from the raters. When the sheet is filled in:",
        f"  {command}",
    ):
        console().print(printable(line), soft_wrap=True)


def show_study(result: StudyScores) -> None:
    sheets = "1 sheet" if result.sheets == 1 else f"{result.sheets:,} sheets"
    console().print(f"{result.judgments:,} judgments in {sheets} of {result.texts:,} texts")
    table = plain_table("The first topic is rated", "Accuracy", "Precision", "Recall", "F1")
    levels: dict[str, Level] = {
        "L1: to a great extent": result.L1,
        "L2: somewhat or more": result.L2,
    }
    for name, level in levels.items():
        table.add_row(name, f"{level.accuracy:.3f}", *_figures(level))
    _section("", table)

    table = plain_table("Topic", *result.ratings["first"])
    for rank, counts in result.ratings.items():
        if total := sum(counts.values()):
            table.add_row(rank, *(f"{count / total:.1%}" for count in counts.values()))
    _section("", table)

    if result.labels:
        headings = [f"{level} {name}" for level in ("L1", "L2") for name in ("P", "R", "F1")]
        table = plain_table("Label", "Judgments", *headings)
        for group in result.labels:
            figures = *_figures(group.L1), *_figures(group.L2)
            table.add_row(printable(group.label), f"{group.judgments:,}", *figures)
        means = *_figures(result.mean["L1"]), *_figures(result.mean["L2"])
        table.add_row("Mean", "", *means, style="bold")
        _section("", table)
