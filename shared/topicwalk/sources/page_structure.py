"""Categories, redirects and marks as far as the pages themselves tell them.

Templates are not expanded. One counts where it puts every page that uses it into a category that
it names in full, and where it holds a switch such as `__HIDDENCAT__`.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topicwalk.csr import gather, offsets_of
from topicwalk.pack.steps.titles import Titles
from topicwalk.sources.files import TEXT, Advance, read_batches, write_english, writing_table
from topicwalk.sources.page_list import PageList
from topicwalk.sources.page_store import parts
from topicwalk.sources.roots import writing_graph
from topicwalk.sources.site import ARTICLE, CATEGORY, TEMPLATE
from topicwalk.sources.wikitext.scanning import ENGLISH_TITLE, IN_CATEGORY, SWITCH, USES_TEMPLATE
from topicwalk.strings import Strings

_HIDING = pa.array(
    [
        "HIDDENCAT",
        "VERSTECKTE_KATEGORIE",
        "WARTUNGSKATEGORIE",
        "CATEGORÍAOCULTA",
        "CATCACHEE",
        "VERBORGENCAT",
        "KATEGORIAUKRYTA",
        "CATEGORIAOCULTA",
        "СКРЫТАЯ_КАТЕГОРИЯ",
        "カテゴリ非表示",
        "隐藏分类",
    ],
    TEXT,
)
# These set their switch in ways that only running them would show.
_KNOWN_TEMPLATES = {
    "HIDDENCAT": "Hidden category|Hiddencat|Tracking category|Monthly clean-up category",
    "DISAMBIG": "Disambiguation|Disambig|Dab|Hndis|Geodis|Begriffsklärung|Homonymie|Disambigua"
    "|Desambiguación|Desambiguação|Ujednoznacznienie|Неоднозначность|Aimai|消歧义",
}


def write_structure(stores: list[Path], pages: PageList, folder: Path, advance: Advance) -> None:
    hidden: list[str] = []
    unclear = np.zeros_like(pages.is_article)
    with (
        writing_graph(folder, hidden) as edge,
        writing_table(folder, "articles") as member,
        writing_table(folder, "langlinks") as langlink,
    ):
        for marks in _with_templates(parts(stores, "marks"), advance):
            edge(*_pairs(marks, CATEGORY, IN_CATEGORY))
            member(*_pairs(marks, ARTICLE, IN_CATEGORY))
            write_english(langlink, *_pairs(marks, CATEGORY, ENGLISH_TITLE))
            sources, switches = _pairs(marks, CATEGORY, SWITCH)
            hidden += sources.filter(pc.is_in(switches, _HIDING)).to_pylist()
            sources, switches = _pairs(marks, ARTICLE, SWITCH)
            unclear[pages.find(sources.filter(pc.equal(switches, "DISAMBIG")))] = True
    pages.write_table(folder, unclear)


def write_pairs(
    stores: list[Path], name: str, pages: PageList, folder: Path, advance: Advance
) -> None:
    """The table of redirects or of links, without those that lead to no page."""
    with writing_table(folder, name) as write:
        for batch in read_batches(parts(stores, name), advance):
            write(*batch.filter(pages.find(batch["target"]) >= 0).columns)


def write_aliases(stores: list[Path], folder: Path, advance: Advance) -> None:
    """The old names of categories, whose pages stay behind as soft redirects."""
    with writing_table(folder, "aliases") as write:
        for batch in read_batches(parts(stores, "aliases"), advance):
            write(*batch.columns)


def _pairs(marks: pa.Table, namespace: int, kind: int) -> list[pa.ChunkedArray]:
    wanted = pc.and_(pc.equal(marks["namespace"], namespace), pc.equal(marks["kind"], kind))
    return marks.filter(wanted).select(["source", "target"]).columns


def _with_templates(files: list[Path], advance: Advance) -> Iterator[pa.Table]:
    """Each batch of marks, and then the marks that its pages get from their templates."""
    effects = _template_effects(files)
    templates = Titles()
    templates.add(Strings.from_list(effects))
    offsets = offsets_of(np.array([len(found) for found in effects.values()]))
    flat = [effect for found in effects.values() for effect in sorted(found)]
    kinds = pa.array([kind for kind, _ in flat], pa.int8())
    targets = pa.array([target for _, target in flat], TEXT)
    for marks in read_batches(files, advance):
        yield marks
        ids = templates.find(Strings.from_arrow(marks["target"]))
        uses = np.flatnonzero((marks["kind"].to_numpy() == USES_TEMPLATE) & (ids >= 0))
        bounds, positions = gather(offsets, ids[uses])
        users = marks.select(["namespace", "source"]).take(np.repeat(uses, np.diff(bounds)))
        added = [*users.columns, kinds.take(positions), targets.take(positions)]
        yield pa.table(added, schema=marks.schema)


def _template_effects(files: list[Path]) -> dict[str, set[tuple[int, str]]]:
    """The categories and switches that each template brings, through other templates too."""
    users: dict[str, list[str]] = defaultdict(list)
    pending = [
        (template, (SWITCH, switch))
        for switch, templates in _KNOWN_TEMPLATES.items()
        for template in templates.split("|")
    ]
    switches = {"DISAMBIG", *_HIDING.to_pylist()}
    for marks in read_batches(files):
        own = marks.filter(pc.equal(marks["namespace"], TEMPLATE)).drop_columns("namespace")
        for template, kind, target in zip(*own.to_pydict().values(), strict=True):
            if kind == USES_TEMPLATE:
                users[target].append(template)
            elif kind == IN_CATEGORY or (kind == SWITCH and target in switches):
                pending.append((template, (kind, target)))
    effects: dict[str, set[tuple[int, str]]] = defaultdict(set)
    while pending:
        template, effect = pending.pop()
        if effect not in effects[template]:
            effects[template].add(effect)
            pending += [(user, effect) for user in users.get(template, ())]
    return effects
