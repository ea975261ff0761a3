"""`topicwalk jobs`: bulk jobs on a gateway, through the Python client."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from topicwalk.client import DEFAULT_URL, Client, Job, JobError
from topicwalk.discovery.findings import check_replaceable
from topicwalk.errors import OptionsError
from topicwalk.files.drafts import write_whole
from topicwalk.options import Options
from topicwalk_services.cli import classify as flags
from topicwalk_services.cli import jobs_models
from topicwalk_services.cli.common import (
    JsonOption,
    console,
    printable,
    progress,
    say,
    with_options,
)
from topicwalk_services.cli.jobs_models import UrlOption

app = typer.Typer(
    help="Submit, watch and fetch bulk jobs. The API key, if any, comes from TOPICWALK_API_KEY.",
    no_args_is_help=True,
)

app.add_typer(jobs_models.app, name="models")

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="The job.")]
WaitOption = Annotated[bool, typer.Option("--wait", help="Wait for the job's end.")]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Save the rows; the ending is the format."),
]


def _describe(job: Job) -> str:
    if job.get("learning"):
        return "learning"
    counts = job["counts"]
    words = f"{job['state']}: {counts['done']:,}" + (
        f" of {job['total']:,}" if job["total"] else ""
    )
    words += f" documents, {counts['no_evidence']:,} without evidence, {counts['error']:,} errors"
    if job["seconds_left"] is not None:
        words += f"; {job['rate']:,.0f} a second, {job['seconds_left']:,.0f} s left"
    return words


def _show(job: Job, as_json: bool) -> None:
    if as_json or not console().is_terminal:
        print(msgspec.json.encode(job).decode())
        return
    unknown = [f"{count:,} unknown {what}" for what, count in job["unknown"].items()]
    lines = [f"{job['id']}  {job['name']}", _describe(job), job["waiting"], job["error"]]
    for line in filter(None, [*lines, *job["notes"], *unknown]):
        console().print(printable(line), soft_wrap=True)


def _wait(client: Client, job_id: str) -> Job:
    """The job at its end, whichever that is. The reader's notes are shown as they come."""
    said: set[str] = set()
    with progress() as bars:
        bar = bars.add_task("queued", total=None)

        def watch(job: Job) -> None:
            total = None if job["progress"] is None else 1
            bars.update(bar, description=_describe(job), completed=job["progress"], total=total)
            waiting = [f"waiting: {job['waiting']}"] if job["waiting"] else []
            for message in (*job["notes"], *waiting):
                if message not in said:
                    said.add(message)
                    say(message)

        try:
            return client.wait(job_id, watch=watch)
        except JobError as error:
            return error.job


def _save(blocks: Iterable[bytes], output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.writelines(blocks)
    else:
        write_whole(output, blocks)


def _format(output: Path | None) -> str:
    if output is None:
        return "jsonl"
    from topicwalk.output import check_target, format_of

    if output.suffix in (".gz", ".bz2", ".xz", ".zst"):
        raise OptionsError(f"{output}: a job's rows come uncompressed; pipe them, or use .parquet")
    check_target(output)
    return format_of(output.name)


def _protect(output: Path, *inputs: Path | str | None) -> None:
    """Refuse to write over what the job reads, under whatever name or link."""
    for path in filter(None, inputs):
        with suppress(OSError):
            read = sys.stdin.fileno() if str(path) == "-" else path
            if os.path.samestat(os.stat(read), output.stat()):
                raise OptionsError(f"{output} is the input: write the results to another file")


@app.command()
@with_options
def submit(
    context: typer.Context,
    options: Options,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE|-", help="The file or archive to upload.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="A file, folder or glob under the gateway's input root."),
    ] = None,
    kind: Annotated[
        str, typer.Option(help="classify, learn, discover, categories or types.")
    ] = "classify",
    adapt: flags.AdaptOption = False,
    seed: flags.SeedOption = 0,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="With --kind learn: the new model.")
    ] = None,
    examples: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="With --kind learn: texts with labels."),
    ] = None,
    label_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The labels' column in --examples, or else the input."),
    ] = None,
    count: flags.CountOption = None,
    wait: WaitOption = False,
    output: OutputOption = None,
    text_field: flags.TextFieldOption = None,
    id_field: flags.IdFieldOption = None,
    lines: flags.LinesOption = False,
    input_format: flags.InputFormatOption = None,
    encoding: flags.EncodingOption = None,
    sheet: flags.SheetOption = None,
    no_header: flags.NoHeaderOption = False,
    keep: flags.KeepOption = None,
    as_json: JsonOption = False,
    url: UrlOption = DEFAULT_URL,
) -> None:
    """Start a job, and print its id. With -o, wait for it and save its rows or its topics."""
    if file is None and source is None and examples and len(examples) == 1:
        file, examples, label_field = examples[0], None, label_field or "label"  # Of any size.
        if file.suffix.lower() == ".txt":  # As Excel saves a table.
            input_format = input_format or "tsv"
    if (file is None) == (source is None):
        raise OptionsError("give either a file to upload, or --source")
    for_topics = bool(kind == "discover" and output and output.suffix.lower() in (".yaml", ".yml"))
    if output and for_topics:
        check_replaceable(output)
    output_format, client = _format(None if for_topics else output), Client(url)
    asked: dict[str, Any] = {"kind": kind, "source": source, "keep": keep}
    asked |= {"text_field": text_field, "id_field": id_field, "lines": lines, "sheet": sheet}
    asked |= {"input_format": input_format, "encoding": encoding, "no_header": no_header}
    asked |= {"adapt": adapt, "seed": seed, "name": name, "label_field": label_field}
    asked = {option: value for option, value in asked.items() if value}
    asked |= {} if count is None else {"count": count}
    if examples:
        from topicwalk_services.cli.jobs_examples import ReadOptions, read_examples

        columns = ReadOptions(tuple(text_field or ()), id_field)
        asked["examples"] = read_examples(examples, columns, asked.pop("label_field", "label"))
    if output and output.is_file():
        _protect(output, file, context.params.get("topics"), *(examples or []))
        if source is not None:  # Only the gateway knows which files that is.
            found = output.stat()
            asked["overwrites"] = f"{found.st_size}:{found.st_mtime_ns}:{output.resolve().name}"
    for option, value in asdict(options).items():  # The defaults are the gateway's, for each kind.
        if getattr(context.get_parameter_source(option), "name", None) != "DEFAULT":
            asked[option] = value
    if str(file) == "-":
        job = client.upload(iter(lambda: sys.stdin.buffer.read(1 << 20), b""), "stdin", asked)
    else:
        with progress() as bars:
            size = file.stat().st_size if file and file.is_file() else None
            bar = bars.add_task("uploading", total=size)
            job = client.submit(file, sent=lambda count: bars.advance(bar, count), **asked)
    if not as_json:
        print(job["id"], flush=True)
    if wait or output:
        job = _wait(client, job["id"])
        say(_describe(job))
    if as_json:
        _show(job, as_json)
    if job["state"] in ("failed", "cancelled"):
        raise JobError(job)
    if output:
        blocks = (
            [client.download_topics(job)] if for_topics else client.download(job, output_format)
        )
        _save(blocks, output)


@app.command()
def status(
    job_id: IdArgument,
    wait: WaitOption = False,
    as_json: JsonOption = False,
    url: UrlOption = DEFAULT_URL,
) -> None:
    """Show how far a job is. With --wait, the exit code says whether it succeeded."""
    job = _wait(Client(url), job_id) if wait else Client(url).status(job_id)
    _show(job, as_json)
    if wait and job["state"] != "succeeded":
        raise typer.Exit(1)


@app.command()
def results(
    job_id: IdArgument,
    output: OutputOption = None,
    output_format: Annotated[
        str | None, typer.Option("--format", help="jsonl, json, csv, tsv, parquet or xlsx.")
    ] = None,
    offset: Annotated[int, typer.Option(metavar="N", help="Rows to skip.")] = 0,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Rows to give.")] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Do not wait: give the rows so far.")
    ] = False,
    url: UrlOption = DEFAULT_URL,
) -> None:
    """Wait for a job, and give its rows in input order."""
    client, output_format = Client(url), output_format or _format(output)
    if not partial and (job := _wait(client, job_id))["state"] != "succeeded":
        done = job["counts"]["done"]
        if limit is None or offset + limit > done:
            raise OptionsError(f"{JobError(job)}; --partial gives the {done:,} rows that it has")
    _save(
        client.download(job_id, output_format, offset=offset, limit=limit, partial=partial), output
    )


@app.command()
def summary(job_id: IdArgument, url: UrlOption = DEFAULT_URL) -> None:
    """Print a job's topic totals as JSON, with the report of what it learned."""
    print(msgspec.json.encode(Client(url).summary(job_id)).decode())


@app.command()
def topics(
    job_id: IdArgument,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE.yaml")] = None,
    url: UrlOption = DEFAULT_URL,
) -> None:
    """Wait for a job of the kind discover, and give its topics file."""
    if output:
        check_replaceable(output)
    client = Client(url)
    _save([client.download_topics(_wait(client, job_id))], output)


@app.command()
def cancel(job_id: IdArgument, as_json: JsonOption = False, url: UrlOption = DEFAULT_URL) -> None:
    """Stop a job. Its finished rows stay."""
    _show(Client(url).cancel(job_id), as_json)


@app.command()
def delete(job_id: IdArgument, url: UrlOption = DEFAULT_URL) -> None:
    """Remove a job and all its data."""
    Client(url).delete(job_id)
    say(f"deleted {job_id}")


@app.command("list")
def list_jobs(
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="0 lists all.")] = 50,
    as_json: JsonOption = False,
    url: UrlOption = DEFAULT_URL,
) -> None:
    """List your jobs, newest first."""
    jobs = islice(Client(url).jobs(), limit or None)
    if as_json or not console().is_terminal:
        for job in jobs:
            _show(job, as_json=True)
        return
    from rich.table import Table

    table = Table(box=None, header_style="bold", pad_edge=False)
    table.add_column("id", no_wrap=True, min_width=24)
    table.add_column("state", no_wrap=True, min_width=9)
    table.add_column("rows", justify="right", no_wrap=True, min_width=10)
    table.add_column("created (UTC)", no_wrap=True, min_width=16)
    table.add_column("name", overflow="fold")
    for job in jobs:
        created = job["created"][:16].replace("T", " ")
        done = f"{job['counts']['done']:,}"
        table.add_row(job["id"], job["state"], done, created, printable(job["name"]))
    console().print(table)
