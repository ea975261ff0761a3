"""`topicwalk topics`: what names resolve to, and which categories there are."""

import sys
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import typer

from topicwalk.options import STARTER, Options
from topicwalk.pack import open_pack
from topicwalk.pipeline import Pipeline
from topicwalk.topics.interpretations import Seed, interpretations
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
    shape = pipeline.tree, options.depth
    rows = interpretations(pipeline.pack, pipeline.graph, pipeline.topics, *shape)
    cells = [
        [
            "  " * len(row.parents or ()) + row.name,
            ", ".join([*row.found, *(f"not {step}" for step in row.excluded)]),
            ", ".join(map(_weighted, row.categories)),
            ", ".join(row.nearest),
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


def _weighted(seed: Seed) -> str:
    return "a part of " * seed.wider + seed.name + f" ({seed.weight})" * (seed.weight != 1)


def _print(rows: list[Any], headings: list[str], cells: list[list[str]], json: bool) -> None:
    if json or not sys.stdout.isatty():
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(rows))
        return
    from rich.table import Table

    table = Table(*headings, box=None, header_style="bold", pad_edge=False)
    for row in cells:
        table.add_row(*map(printable, row))
    console().print(table)
