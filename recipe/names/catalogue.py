"""Chooses the articles, and finds out which link targets are only redirects to them."""

import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from recipe.names.written import Written

ARTICLES = 165_000
_SAME_THING = 0.2  # A title that is linked to a far better known article so often redirects there.
_SAME_CITY = 0.1
_OWN_TOPIC = 0.5  # With fewer links beside a namesake's, a bare title only lists meanings.
_BETTER_KNOWN = 2.5
_NO_NAME = re.compile(
    r"(?:[\d\W]+s?(?: BC| AD)?|(?:Lists?|Index|Outline|Timeline|Glossary) of .*|\w{1,12}:\S.*"
    r"|.* \(disambiguation\)|.*[#|{}<>\[\]].*|.{70,}|\d{4} in .*"
    r"|(?:\d+ )?(?:(?:Jan|Febr)uary|March|April|May|June|July|August|\w+[mo]ber)(?: \d+)?)"
)


def rows_of(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        next(file)
        yield from csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def name_of(title: str) -> str:
    """The title without a qualifier such as "(planet)"."""
    return re.sub(r" \([^()]*\)$", "", title)


def _loosely(title: str) -> str:
    return re.sub(r"[\s.,'’\-–()]+", " ", title.lower()).strip()


class Catalogue:
    """`sections` has the vital articles. `anchors` counts each phrase's links to each article."""

    def __init__(
        self,
        counts: Path,
        sections: dict[str, str],
        dbpedia: dict[str, str],
        written: list[Written],
    ) -> None:
        raw: dict[str, Counter[str]] = defaultdict(Counter)
        links: Counter[str] = Counter()
        for phrase, title, count in rows_of(counts / "anchors.tsv.gz"):
            if not _NO_NAME.fullmatch(title):
                raw[phrase][title] += int(count)
                links[title] += int(count)
        self.pages = {phrase: int(count) for phrase, count in rows_of(counts / "phrases.tsv.gz")}
        renamed = {old: each.title for each in written for old in each.redirects}
        self.sections = {renamed.get(title, title): own for title, own in sections.items()}
        sure = {each.title: "" for each in written} | self.sections
        redirects = _redirects(links, raw, sure, dbpedia) | renamed

        self.links: Counter[str] = Counter()
        for title, count in links.items():
            self.links[_followed(title, redirects)] += count
        self.links.pop("", None)
        others = (title for title, _ in self.links.most_common() if title not in sure)
        self.titles = sorted([*sure, *others][:ARTICLES])
        chosen = set(self.titles)
        self.redirects = {
            old: new for old in redirects if (new := _followed(old, redirects)) in chosen
        }
        self.anchors: dict[str, Counter[str]] = defaultdict(Counter)
        self.strays: Counter[str] = Counter()  # A phrase's links to articles that are left out.
        for phrase, targets in raw.items():
            for title, count in targets.items():
                if (title := _followed(title, redirects)) in chosen:
                    self.anchors[phrase][title] += count
                elif title:
                    self.strays[phrase] += count


def _followed(title: str, redirects: dict[str, str]) -> str:
    for _ in range(5):
        title = redirects.get(title, title)
    return title


def _redirects(
    links: Counter[str],
    anchors: dict[str, Counter[str]],
    sure: dict[str, str],
    dbpedia: dict[str, str],
) -> dict[str, str]:
    """A page that only lists the meanings of a name leads to the empty title."""
    spelled: dict[str, str] = {}
    for title in [*sure, *(title for title, _ in links.most_common())]:
        spelled.setdefault(_loosely(title), title)
    qualified = defaultdict(list)
    for title in sure:
        qualified[re.sub(r"(?: \(|, ).*", "", title)].append(title)
    found = {}
    for title in (title for title in links if title not in sure):
        same = spelled[_loosely(title)]
        if title.isupper() != same.isupper() and " " not in title:  # "SEC" is not "Sec".
            same = title
        listed = spelled.get(_loosely(dbpedia.get(title.lower(), "")), title)
        if title.lower() in dbpedia and links[listed] >= links[title] / 10 and listed != same:
            found[title] = listed
        elif same != title:
            found[title] = same
        elif (moved := _moved(title, links, sure, qualified, anchors)) is not None:
            found[title] = moved
        elif (meant := _meant(title, links, anchors)) is not None:
            found[title] = meant
    # Two titles may each seem to lead to the other. The less linked one does.
    return {
        old: new
        for old, new in found.items()
        if old != new and (found.get(new) != old or (links[old], old) < (links[new], new))
    }


def _moved(
    title: str,
    links: Counter[str],
    sure: dict[str, str],
    qualified: dict[str, list[str]],
    anchors: dict[str, Counter[str]],
) -> str | None:
    """The vital article of which this is a longer or older title. `qualified` are those by name."""
    if title in qualified:
        return (
            ""
            if links[title] < _OWN_TOPIC * max(map(links.__getitem__, qualified[title]))
            else None
        )
    for number in (f"{title}s", title.removesuffix("s")):
        if number in sure and (" " in title or anchors.get(number, {}).get(title)):
            return number
    name = re.sub(r"(?: \(|, | of | language$).*", "", title)
    if title.endswith(")"):
        for other in qualified.get(name, ()):
            if other.endswith(")") and other.split()[-1].strip("()") == title.split()[-1].strip(
                "()"
            ):
                return other
    section, uses = sure.get(name, ""), anchors.get(name, Counter())
    is_longer = section.startswith("People") or (section and not title.endswith(")"))
    rivals = [other for other, _ in uses.most_common(2) if other != name]
    least = _SAME_CITY if "Cities" in section else _SAME_THING
    if is_longer and rivals[:1] == [title] and uses[title] >= max(least * uses.total(), 3):
        return name
    return None


def _meant(title: str, links: Counter[str], anchors: dict[str, Counter[str]]) -> str | None:
    """Where editors link a title's own words, if that is to a much better known article."""
    uses = anchors.get(title, Counter()) + anchors.get(title[0].lower() + title[1:], Counter())
    if (
        title.endswith("s")
        and links[title[:-1]] > _BETTER_KNOWN * links[title]
        and uses[title[:-1]]
    ):
        return title[:-1]
    others = [(other, count) for other, count in uses.most_common(3) if other != title]
    for other, count in others[:1]:
        if name_of(other) == title or other.startswith(f"{title}, "):
            return "" if sum(each for _, each in others) > _BETTER_KNOWN * uses[title] else None
        least = 0.02 if title.startswith(f"{other}, ") else _SAME_THING
        if count >= max(least * uses.total(), 2) and links[other] > _BETTER_KNOWN * links[title]:
            return other
    return None
