"""topicwalk pack analyze"""

from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
import typer

from topicwalk.errors import OptionsError
from topicwalk.options import STARTER
from topicwalk_services.cli.common import JsonOption, progress, say

if TYPE_CHECKING:
    from topicwalk.analysis import Analysis

_PLOTS = ("degrees.png", "path-lengths.png")


def _option(summary: str, *names: str, metavar: str | None = None, panel: str = "Output") -> Any:
    return typer.Option(*names, help=summary, metavar=metavar, rich_help_panel=panel)


def analyze(
    name: Annotated[str, typer.Argument(metavar="[NAME]", envvar="TOPICWALK_PACK")] = STARTER,
    output: Annotated[
        Path | None,
        _option(
            "Write the plots and the table of all categories.", "--output", "-o", metavar="FOLDER"
        ),
    ] = None,
    table_format: Annotated[Literal["csv", "parquet"], _option("Of that table.")] = "csv",
    replace: Annotated[bool, _option("Write over the files in that folder.", "--replace")] = False,
    top: Annotated[int, _option("Categories to list; 0 lists all.", metavar="K")] = 10,
    as_json: JsonOption = False,
    exact: Annotated[
        bool, _option("Never sample, however long it takes.", "--exact", panel="Sampling")
    ] = False,
    sources: Annotated[
        int | None, _option("Search from this many categories.", metavar="N", panel="Sampling")
    ] = None,
    seed: Annotated[
        int, _option("For the samples and the random graph.", metavar="N", panel="Sampling")
    ] = 0,
) -> None:
    """Measure a pack's category graph: paths, clustering, degrees and centrality."""
    from topicwalk import analysis as graph_analysis
    from topicwalk.files.drafts import drafting
    from topicwalk.pack import open_pack

    if top < 0:
        raise OptionsError(f"--top must be 0 or more, not {top}")
    sampling, pack = graph_analysis.Sampling(seed, sources, exact), open_pack(name)
    paths = _output_paths(output, table_format) if output else []
    with ExitStack() as stack, progress() as bars:
        drafts = stack.enter_context(drafting(paths, replace)) if paths else []
        task = bars.add_task("", total=1)

        def show(step: str, share: float) -> None:
            bars.update(task, description=step, completed=share)

        analysis = graph_analysis.analyze(pack, sampling, show)
        figures = msgspec.to_builtins(analysis.summary) | {"top": analysis.top(top)}
        as_bytes = msgspec.json.encode(figures) + b"\n"
        if drafts:
            show("Writing", 0)
            _write(analysis, as_bytes, *drafts)
    if as_json:
        typer.echo(as_bytes, nl=False)
    else:
        from topicwalk_services.cli.pack_analyze_view import show_analysis

        show_analysis(analysis.summary, figures["top"])
    if paths:
        say(f"Wrote {', '.join(path.name for path in paths)} in {output}")
    elif not as_json:
        say("-o FOLDER writes the plots and the table of all categories.")


def _output_paths(folder: Path, table_format: str) -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise OptionsError(f"{folder} is a file: -o takes a folder")
    names = ["analysis.json", f"categories.{table_format}"]
    if find_spec("matplotlib"):
        names += _PLOTS
    else:
        say("No plots: they need topicwalk's extra 'plots' or 'all'.")
    return [folder / name for name in names]


def _write(analysis: "Analysis", figures: bytes, summary: Path, table: Path, *plots: Path) -> None:
    from topicwalk.analysis.plots import plot_degrees, plot_path_lengths
    from topicwalk.analysis.table import write_table

    summary.write_bytes(figures)
    write_table(analysis, table)
    for plot, path in zip((plot_degrees, plot_path_lengths), plots, strict=False):
        plot(analysis.summary, path)
