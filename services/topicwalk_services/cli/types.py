"""`topicwalk types`: entity types from categories."""

from pathlib import Path
from typing import Annotated, Any

import typer

from topicwalk.articles.answers import Typed
from topicwalk.articles.kinds import TypesOptions, layout_of
from topicwalk.articles.pages import Page
from topicwalk.articles.reading import read_labelled
from topicwalk.articles.types.doubts import MIN_SCORE, DoubtfulLabel, doubtful_labels
from topicwalk.articles.types.langlinks import carry
from topicwalk.articles.types.model import Method, TypeModel
from topicwalk.articles.types.rules import MIN_PRECISION, Rule
from topicwalk.articles.types.shinra import submission
from topicwalk.errors import OptionsError
from topicwalk.model_files import TYPE_MODELS
from topicwalk.output import format_of
from topicwalk.pack import Pack, open_pack
from topicwalk_services.cli import article_rows as rows
from topicwalk_services.cli.article_rows import ExplainOption, OutputOption
from topicwalk_services.cli.classify_inputs import sources_of
from topicwalk_services.cli.common import JsonOption, progress, say
from topicwalk_services.cli.status_counts import StatusCounts

app = typer.Typer(help="Learn and predict entity types from categories.", no_args_is_help=True)

_MODEL_HELP = "A path, or a name without dots or slashes for the home folder."
ModelArgument = Annotated[str, typer.Argument(metavar="MODEL", help=_MODEL_HELP)]
FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="Rows with categories or titles; - is stdin.")
]
MethodOption = Annotated[Method, typer.Option(help="hukb is the published rule system.")]
PackOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="For titles, hidden categories and the graph.")
]
PagesOption = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="A CirrusSearch dump with the labelled pages' categories."),
]
LanguageOption = Annotated[
    str | None, typer.Option(metavar="CODE", help="By default the pack's, or en.")
]


def _hukb_option(help: str, metavar: str = "FILE") -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="With --method hukb")


@app.command()
def train(
    file: FileArgument,
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help=_MODEL_HELP)],
    method: MethodOption = "learned",
    pack: PackOption = None,
    pages: PagesOption = None,
    language: LanguageOption = None,
    run: Annotated[
        int, _hukb_option("1 uses all lists, 2 no language links, 3 no bigrams.", "N")
    ] = 1,
    min_precision: Annotated[
        float, _hukb_option("What a rule needs. Less leaves fewer pages unanswered.", "P")
    ] = MIN_PRECISION,
    rules_from: Annotated[
        list[str] | None, _hukb_option("Carry over another language's rules.", "MODEL")
    ] = None,
    langlinks: Annotated[Path | None, _hukb_option("Columns: category, language, title.")] = None,
) -> None:
    """Learn from pages whose types are known."""
    TYPE_MODELS.check_replaceable(TYPE_MODELS.locate(output))
    opened = _pack(pack)
    links = langlinks or opened
    if rules_from and not links:
        raise OptionsError("--rules-from needs language links: give --langlinks or --pack")
    if langlinks and not rules_from:
        raise OptionsError("--langlinks needs --rules-from, a model of the other language")
    carried = [r for name in rules_from or () if links for r in carry(TypeModel.load(name), links)]
    examples = _labelled(file, pages)
    with progress() as bars:
        bars.add_task("Learning", total=None)
        model = TypeModel.train(
            examples,
            method,
            pack=opened,
            language=language,
            run=run,
            min_precision=min_precision,
            carried=carried,
        )
    path = model.save(output)
    say(f"Learned {len(model.types):,} types from {model.pages:,} pages: {path}")
    if hukb := model.hukb:
        lists = ", ".join(f"{count:,} {name}" for name, count in hukb.list_sizes().items())
        say(
            f"Rules for the language {model.language!r}: {lists or 'none'}. "
            f"uniqueratio {hukb.uniqueratio:g}, subratio {hukb.subratio:g}."
        )


@app.command()
def predict(
    model: ModelArgument,
    file: FileArgument,
    output: OutputOption = None,
    top: Annotated[
        int, typer.Option(metavar="K", help="The K best types; 0 gives those decided on.")
    ] = 0,
    explain: ExplainOption = True,
    pack: PackOption = None,
    shinra: Annotated[bool, typer.Option("--shinra", help="Write a SHINRA submission.")] = False,
) -> None:
    """Give each page its types."""
    layout = layout_of(TypesOptions("any", top=top, explain=explain))
    rows.check_output(output)
    if shinra and output and format_of(output.name) not in ("jsonl", "json"):
        raise OptionsError("a SHINRA submission is JSON Lines: name the file .jsonl or .json")
    if output and output.resolve() == TYPE_MODELS.locate(model).resolve():
        raise OptionsError("the results would overwrite the model: write them elsewhere")
    loaded, statuses = TypeModel.load(model), StatusCounts()
    pages = rows.pages_of(sources_of([file], output))
    typed = rows.counting_statuses(
        loaded.pipe(pages, top=top, explain=explain and not shinra, pack=pack), statuses
    )
    if shinra:
        rows.write(map(submission, typed), output, layout, "jsonl")
    elif output:
        rows.write(typed, output, layout)
    else:
        rows.show(typed, ["Page", "Type", "Score", "Because of"], _typed_cells)
    rows.report_failures(statuses)


@app.command()
def evaluate(
    model: ModelArgument,
    file: FileArgument,
    pack: PackOption = None,
    pages: PagesOption = None,
    json: JsonOption = False,
) -> None:
    """Score a model on labelled pages, by micro F1."""
    scores = TypeModel.load(model).evaluate(_labelled(file, pages), pack=pack)
    if json:
        rows.print_json(scores)
        return
    headings = ["Type", "Pages", "Precision", "Recall", "F1"]
    rows.print_table(headings, [tuple(vars(type_).values()) for type_ in scores.types])
    print(
        f"\nMicro F1 {scores.micro_f1:.3f} (precision {scores.precision:.3f}, recall "
        f"{scores.recall:.3f}), macro F1 {scores.macro_f1:.3f}, on {scores.pages:,} pages, "
        f"{scores.no_evidence:,} of them without evidence."
    )


@app.command()
def check(
    file: FileArgument,
    method: MethodOption = "learned",
    pack: PackOption = None,
    pages: PagesOption = None,
    language: LanguageOption = None,
    min_score: Annotated[
        float, typer.Option(metavar="S", help="How sure the other type has to be.")
    ] = MIN_SCORE,
) -> None:
    """List training labels that look wrong."""
    examples = _labelled(file, pages)
    with progress() as bars:
        bars.add_task("Cross-validating", total=None)
        doubts = doubtful_labels(
            examples, method, pack=_pack(pack), language=language, min_score=min_score
        )
    rows.show(doubts, ["Page", "Label", "Looks like", "Score", "Because of"], _doubt_cells)
    say(f"{len(doubts):,} of {len(examples):,} labels look wrong.")


@app.command()
def rules(
    model: ModelArgument,
    type_: Annotated[
        str | None, typer.Option("--type", metavar="NAME", help="Only the rules for this type.")
    ] = None,
) -> None:
    """Print the rules of a hukb model, the best supported first."""
    loaded = TypeModel.load(model)
    if loaded.hukb is None:
        raise OptionsError("only the method 'hukb' has rules; 'predict' explains either method")
    if type_ is not None and type_ not in loaded.types:
        raise OptionsError(f"the model has no type {type_!r}")
    chosen = [rule for rule in loaded.hukb.rules if type_ in (None, rule.type)]
    chosen.sort(key=lambda rule: -rule.support)
    rows.show(chosen, ["List", "Pattern", "Type", "Precision", "Support", "Via"], _rule_cells)


def _pack(name: str | None) -> Pack | None:
    return open_pack(name) if name else None


def _labelled(file: str, pages: list[str] | None) -> list[Page]:
    contents = sources_of(pages, None) if pages else None
    with progress() as bars:
        bars.add_task("Reading", total=None)
        return read_labelled(sources_of([file], None), contents, note=rows.say)


def _typed_cells(row: Typed) -> list[Any]:
    lines = [["", type_.name, type_.score, type_.categories] for type_ in row.types]
    if row.status != "ok":
        lines = [["", "", None, row.error or "no evidence"]]
    lines[0][0] = row.title or row.id
    return lines


def _doubt_cells(doubt: DoubtfulLabel) -> list[Any]:
    other = doubt.predicted
    return [(doubt.title or doubt.id, doubt.labels, other.name, other.score, other.categories)]


def _rule_cells(rule: Rule) -> list[Any]:
    return [(rule.list, rule.pattern, rule.type, rule.precision, rule.support, rule.via)]
