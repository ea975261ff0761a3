"""The phrases that name the articles: counted links, and estimates where editors do not link."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from recipe.anchors import PAGES, Anchor
from recipe.names.catalogue import Catalogue, name_of
from recipe.names.terms import Term
from recipe.names.written import Written
from recipe.vocabulary import FUNCTION_WORDS, zipf
from topicwalk.text.forms import inflections

# The counts are of about a fiftieth of Wikipedia's links. The tables estimate the whole.
SCALE = 50
# All other figures are in links of the sample.
# Added to an article's own.
VITAL_LINKS, CORE_LINKS, WRITTEN_LINKS, HOUSEHOLD_LINKS = 15, 100, 150, 600
WELL_KNOWN = 25
# Editors link "Lincoln" in "Abraham Lincoln" and not after it. So short names get a share of an
# article's links: its name before a qualifier, a surname or the like, and a written phrase.
AS_NAME, AS_SHORT_NAME, AS_WRITTEN = 0.25, 0.25, 0.3
TERM_CHANCE = 0.07  # The least for one word that the graph lists.
LEAST_CHANCE, LEAST_SHARE = 0.012, 0.01
MOST_ARTICLES = 8
_UNSEEN_PAGES = 1.5  # So that a phrase that was seen once is not certain.
_LONGEST = 8

_SHORTENED = [
    re.compile(pattern)
    for pattern in (
        r"([^,]+), .+",
        r"(?:The|Mount|Lake|River|Battle of|University of|Book of|Project|FC|AFC|A\.C\.) (\w.+)",
        r"(.+?),? (?:River|rainforest|Desert|Sea|University|Incorporated"
        r"|F\.?C\.?|Inc\.?|Corporation|Company|Group|plc|Records|Comics"
        r"|Motors?(?: Company)?|Air ?[Ll]ines|Airways|program|Space Telescope|& Co\.|S\.A\.|AG"
        r"|Broadcasting Company|Entertainment|Systems|Technologies|Communications|Holdings)",
        r"(?:Space Shuttle|Queen|Sega|Ford|Microsoft|Google) (\w+)",
    )
]
_TEAM = re.compile(r"(?:[A-Z][\w.]+ ){1,2}?((?:Red|White|Blue|Maple|Trail) \w+|\w+(?:s|x|t|z|c))")
_TEAM_SPORTS = {"Baseball", "Basketball", "American football", "Ice hockey", "Team sports"}
_CALENDAR = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|(?:(?:Jan|Febr)uary|March|April|May|June|July"
    r"|August|(?:Septem|Octo|Novem|Decem)ber)(?: \d+)*"
)
_SUFFIX = re.compile(r",? (?:Jr\.?|Sr\.?|I+V?)$|,.*")


class PhraseMaker:
    """`links` has each phrase's links to each article, and `pages` the pages that have it."""

    def __init__(
        self,
        catalogue: Catalogue,
        categories: dict[str, list[str]],
        people: set[str],
        core: list[Anchor],
        written: list[Written],
        terms: list[Term],
    ) -> None:
        self._catalogue, self._categories, self._people = catalogue, categories, people
        self._fame = Counter(catalogue.links)
        self._fame.update(dict.fromkeys(catalogue.sections, VITAL_LINKS))
        self._fame.update(dict.fromkeys({anchor.article for anchor in core}, CORE_LINKS))
        for each in written:
            self._fame[each.title] += HOUSEHOLD_LINKS if each.is_household_name else WRITTEN_LINKS
        self.links: dict[str, Counter[str]] = defaultdict(Counter)
        for phrase, counts in catalogue.anchors.items():
            self.links[phrase].update({t: n for t, n in counts.items() if _fits(phrase, t, n)})
        self._added: Counter[str] = Counter()
        self._add_names(written)
        self._add_core(core)
        self._add_terms(terms)

    def _add(self, phrase: str, title: str, links: float) -> None:
        if (more := links - self.links[phrase][title]) > 0:
            self.links[phrase][title] += more
            self._added[phrase] += more

    def _add_names(self, written: list[Written]) -> None:
        for title in self._catalogue.titles:
            name, fame = name_of(title), self._fame[title]
            if self._is_name(title):
                self._add(name, title, AS_NAME * fame)
                for short in self._short_names(title) if fame >= WELL_KNOWN else ():
                    self._add(short, title, AS_SHORT_NAME * fame)
            elif title in self._catalogue.sections:
                self._add(name[0].lower() + name[1:], title, AS_SHORT_NAME * fame)
        for each in written:
            self._add(name_of(each.title), each.title, AS_WRITTEN * self._fame[each.title])
            for phrase in each.phrases:
                self._add(phrase, each.title, AS_WRITTEN * self._fame[each.title])

    def _add_core(self, core: list[Anchor]) -> None:
        """Their estimates stand in for ordinary words that the sample seldom links."""
        redirects, known = self._catalogue.redirects, self._categories
        for anchor in core:
            title = redirects.get(anchor.article, anchor.article)
            if title in known and (anchor.phrase.islower() or not self.links[anchor.phrase]):
                self._add(
                    anchor.phrase, title, anchor.links / PAGES * self._pages(anchor.phrase) / 2
                )

    def _add_terms(self, terms: list[Term]) -> None:
        for phrase, title, _ in terms:
            is_noun = phrase.islower() and not phrase.endswith(("s", "ing"))
            for form in (phrase, *inflections(phrase)[:1] * is_noun):
                if zipf(form) and (self.links[form][title] or not self.links[form].total()):
                    chance = TERM_CHANCE * (4 if " " in form else 1)
                    self._add(form, title, max(chance * self._pages(form), 0.5))

    def _is_name(self, title: str) -> bool:
        """Whether it has a capital inside a sentence."""
        name, anchors = name_of(title), self._catalogue.anchors
        lower = anchors.get(name[0].lower() + name[1:], {}).get(title, 0)
        if lower or (capital := anchors.get(name, {}).get(title, 0)) > 1:
            return 2 * lower < anchors.get(name, {}).get(title, 0)
        section = self._catalogue.sections.get(title, "")
        is_named = section.startswith(("People", "Geography", "Arts")) or capital > 0
        return is_named or name[1:] != name[1:].lower() or not section

    def _short_names(self, title: str) -> Iterator[str]:
        name = name_of(title)
        found = [match[1] for pattern in _SHORTENED if (match := pattern.fullmatch(name))]
        if title in self._people:
            found = [_SUFFIX.sub("", name).rpartition(" ")[2]] * (" of " not in name)
        elif _TEAM_SPORTS.intersection(self._categories[title]) and (team := _TEAM.fullmatch(name)):
            found.append(team[1])
        for short in found:
            if short != name and short[0].isupper() and short.lower() not in FUNCTION_WORDS:
                yield short

    def _pages(self, phrase: str) -> float:
        """Where the sample never links a word, by how common it is."""
        if phrase in self._catalogue.pages:
            return self._catalogue.pages[phrase] + _UNSEEN_PAGES
        rarest = min(map(zipf, phrase.lower().split()), default=0)
        usual = 10 ** (min(rarest, 5.6) - 1.6) / 30 ** phrase.count(" ")
        if as_name := phrase.islower() and self._catalogue.pages.get(phrase.capitalize()):
            usual = max(usual - as_name, as_name / 10)
        return (usual if phrase.islower() else usual / 3) + _UNSEEN_PAGES

    def rows(self) -> Iterator[tuple[str, int, list[tuple[str, int]]]]:
        """Each phrase, its pages, and its articles with their links."""
        # For a name of one word, also how often it is an ordinary word.
        words = {name.lower() for name in self.links if name.isalpha() and zipf(name.lower()) > 2}
        for phrase in sorted(words.union(self.links)):
            counts = self.links[phrase]
            total = counts.total() + self._catalogue.strays[phrase]
            pages = max(self._pages(phrase) + self._added[phrase] / 2, total + _UNSEEN_PAGES)
            kept = [
                (title, _rounded(count))
                for title, count in counts.most_common(MOST_ARTICLES)
                if count >= max(LEAST_SHARE * total, 0.5)
            ]
            is_wanted = phrase.count(" ") < _LONGEST and not _CALENDAR.fullmatch(phrase)
            is_linked = is_wanted and counts.total() >= LEAST_CHANCE * pages
            yield phrase, _rounded(pages), sorted(kept) if is_linked else []


def _fits(phrase: str, title: str, links: int) -> bool:
    """One link proves little, unless the phrase is much like the title."""
    own, said = (set(re.findall(r"\w{3,4}", text.lower())) for text in (name_of(title), phrase))
    if phrase.lower().removesuffix("s") == name_of(title).lower().removesuffix("s"):
        return True
    if phrase[0].isupper() and " " in phrase and phrase.rpartition(" ")[2].islower():
        return False  # "U.S. economy" would hide the name in it.
    return links > (1 if own & said else 2) and not re.search(r"[\"\[\]<>{}|]|^\W", phrase)


def _rounded(count: float) -> int:
    return int(float(f"{count * SCALE:.2g}"))
