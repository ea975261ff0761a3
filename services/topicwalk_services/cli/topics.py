"""`topicwalk topics`: what names resolve to, and which categories there are."""

import sys
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import typer

from topicwalk.options import STARTER, Options
from topicwalk.pack import open_pack
from topicwalk.pack.graph import Graph
from topicwalk.pipeline import Pipeline
from topicwalk.topics.nearest import nearest_words
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.search import search_categories
from topicwalk_services.cli.common import JsonOption, PackOption, console, printable, with_options

app = typer.Typer(
    help="See what topic names resolve to, and search for categories.", no_args_is_help=True
)


@app.command()
@with_options
def show(
    options: Options,
    names: Annotated[list[str] | None, typer.Argument(help="Topics, as with --topic.")] = None,
    json: JsonOption = False,
) -> None:
    """Print what each topic resolved to."""
    pipeline = Pipeline(replace(options, topic=[*options.topic, *(names or [])]))
    nearest = nearest_words(pipeline.pack, pipeline.topics)
    rows = [_describe(*pair, pipeline.graph) for pair in zip(pipeline.topics, nearest, strict=True)]
    if tree := pipeline.tree:
        for row, id, path in zip(rows, tree.ids, tree.paths, strict=True):
            row |= {"id": id, "parents": path[:-1]}
        rows = sorted(rows[: tree.width(options.depth)], key=lambda r: (*r["parents"], r["name"]))
    cells = [
        [
            "  " * len(row.get("parents", ())) + row["name"],
            ", ".join([*row["found"], *(f"not {step}" for step in row["excluded"])]),
            ", ".join(_weighted(**category) for category in row["categories"]),
            ", ".join(row["nearest"]),
        ]
        for row in rows
    ]
    _print(rows, ["Topic", "Found as", "Categories", "Nearest words"], cells, json)


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(help="A part of a category's name.")],
    pack: PackOption = STARTER,
    limit: Annotated[int, typer.Option(min=1, help="The most categories to list.")] = 20,
    json: JsonOption = False,
) -> None:
    """Find categories to use as topics."""
    matches = search_categories(open_pack(pack), " ".join(query), limit)
    if not matches:
        console(stderr=True).print("No category has a name like that.")
        return
    cells = [[match.name, ", ".join(match.parents), str(match.subcategories)] for match in matches]
    _print(matches, ["Category", "Under", "Subcategories"], cells, json)


def _describe(topic: ResolvedTopic, nearest: list[str], graph: Graph) -> dict[str, Any]:
    categories: dict[str, dict[str, Any]] = {}
    for category, weight in sorted(topic.include.seeds.items(), key=lambda seed: -seed[1]):
        name, wider = graph.name(category), category not in topic.include.whole
        categories.setdefault(name, {"name": name, "weight": round(weight, 2), "wider": wider})
    steps = topic.include.steps or [f"word {term}" for term in topic.terms]
    steps = [*steps, *(f"unknown word {word}" for word in topic.wording.unknown)]
    steps = [step for step in steps if f"unknown {step}" not in steps]
    return {
        "name": topic.name,
        "found": ["what fits nothing else"] if topic.other else list(dict.fromkeys(steps)),
        "excluded": topic.exclude.steps,
        "categories": list(categories.values()),
        "nearest": nearest,
    }


def _weighted(name: str, weight: float, wider: bool) -> str:
    return "a part of " * wider + (name if weight == 1 else f"{name} ({weight})")


def _print(rows: list[Any], headings: list[str], cells: list[list[str]], json: bool) -> None:
    if json or not sys.stdout.isatty():
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(rows))
        return
    from rich.table import Table

    table = Table(*headings, box=None, header_style="bold", pad_edge=False)
    for row in cells:
        table.add_row(*map(printable, row))
    console().print(table)
