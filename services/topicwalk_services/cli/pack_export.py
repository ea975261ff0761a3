"""topicwalk pack export"""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from topicwalk.errors import OptionsError
from topicwalk.options import STARTER
from topicwalk_services.cli.common import JsonOption, console, progress

Target = Literal["neo4j", "neo4j-admin", "ntriples"]

_TO = (
    "neo4j: load the graph into the server at TOPICWALK_NEO4J_URL. neo4j-admin: write its import "
    "files. ntriples: write DBpedia-style triples for a SPARQL server."
)
_OUTPUT = "The folder for neo4j-admin, or the file for ntriples (.nt, .nt.gz, .nt.bz2)."


def export(
    to: Annotated[Target, typer.Option(help=_TO, metavar="KIND")],
    name: Annotated[str, typer.Argument(help="The pack.", envvar="TOPICWALK_PACK")] = STARTER,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PATH", help=_OUTPUT)
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete the Category nodes or files that are there.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Load a pack into Neo4j, or write it as import files or N-Triples."""
    from topicwalk import export as exports
    from topicwalk.export.import_files import import_arguments
    from topicwalk.pack import open_pack

    if to == "neo4j" and output:
        raise OptionsError("--to neo4j writes no file: leave out -o, or use --to neo4j-admin")
    pack = open_pack(name)
    path = output or Path(f"{name}.nt" if to == "ntriples" else f"{name}-neo4j")
    with progress() as bars:
        task = bars.add_task(f"Exporting {name}", total=None)

        def show(done: int, total: int) -> None:
            bars.update(task, completed=done, total=total)

        if to == "neo4j":
            counts = exports.load_into_neo4j(pack, replace=replace, progress=show)
        elif to == "ntriples":
            counts = exports.write_triples(pack, path, replace=replace, progress=show)
        else:
            counts = exports.write_import_files(pack, path, replace=replace)

    place = "Neo4j" if to == "neo4j" else str(path)
    if as_json:
        print(msgspec.json.encode({"pack": name, "to": place, **counts}).decode())
        return
    amounts = " and ".join(f"{count:,} {what}" for what, count in counts.items())
    message = f"Wrote {amounts} to {place}."
    if to == "neo4j-admin":
        command = shlex.join(["neo4j-admin", *import_arguments(path.resolve())])
        message += f" With Neo4j stopped and its database empty, run:\n{command}"
    console(stderr=True).print(message, soft_wrap=True)
