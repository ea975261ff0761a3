"""Reads WordNet's senses, and inflects English words."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
BROADER = {"@", "@i"}
DOMAIN = ";c"


@dataclass(frozen=True)
class Synset:
    """One meaning. `broader` and `domains` hold the keys of other synsets."""

    part: str
    lemmas: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    broader: tuple[str, ...]
    domains: tuple[str, ...]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        # lower-case lemma -> synset key -> how often that sense was seen in tagged text
        self.senses: dict[str, dict[str, int]] = defaultdict(dict)
        self.irregular: dict[tuple[str, str], list[str]] = defaultdict(list)
        counts = {}
        for key, rank, count in _rows(folder / "cntlist.rev"):
            lemma, code = key.split("%")
            counts[lemma, SENSE_KEY_PARTS[code[0]], int(rank)] = int(count)
        for part, name in PARTS.items():
            for row in _rows(folder / f"data.{name}"):
                self.synsets[part + row[0]] = _synset(part, row)
            for row in _rows(folder / f"index.{name}"):
                for number, offset in enumerate(row[-int(row[2]) :], 1):
                    seen = counts.get((row[0], part, number), 0)
                    self.senses[row[0].replace("_", " ")][part + offset] = seen
            for form, *lemmas in _rows(folder / f"{name}.exc"):
                for lemma in lemmas:
                    self.irregular[lemma.replace("_", " "), part].append(form.replace("_", " "))
        self.senses = dict(self.senses)

    def examples(self) -> list[str]:
        return sorted({text for synset in self.synsets.values() for text in synset.examples})

    def spellings(self, lemma: str) -> set[str]:
        """The lemma in each letter case that WordNet writes it in."""
        synsets = [self.synsets[key] for key in self.senses.get(lemma, ())]
        return {name for synset in synsets for name in synset.lemmas if name.lower() == lemma}

    def parts_of_speech(self, lemmas: list[str]) -> dict[str, float]:
        """Each part's share in the uses of these lemmas. All 0 if WordNet has none of them."""
        uses: Counter[str] = Counter()
        for lemma in lemmas:
            for key, seen in self.senses.get(lemma, {}).items():
                uses[key[0]] += seen + 1
        return {part: uses[part] / max(uses.total(), 1) for part in PARTS}

    def plurals(self, phrase: str) -> list[str]:
        last = phrase.rpartition(" ")[2]
        start = phrase.removesuffix(last)
        return [start + form for form in [*self.irregular.get((last, "n"), ()), _with_s(last)]]

    def inflections(self, lemma: str) -> list[str]:
        """Possible forms of a lemma. The caller checks which of them people really write."""
        parts = {key[0] for key in self.senses.get(lemma, ())} or {"n"}
        forms = self.plurals(lemma) if "n" in parts else []
        if "v" in parts and " " not in lemma:
            stem = lemma.removesuffix("e")
            forms += [_with_s(lemma), *self.irregular.get((lemma, "v"), ())]
            if not any(form.endswith("ing") for form in forms):
                forms += [stem + "ed", (lemma if lemma.endswith("ee") else stem) + "ing"]
        return list(dict.fromkeys(forms))


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]


def _synset(part: str, row: list[str]) -> Synset:
    first_pointer = 5 + 2 * int(row[3], 16)
    lemmas = [
        re.sub(r"\(.*", "", name).replace("_", " ") for name in row[4 : first_pointer - 1 : 2]
    ]
    starts = range(first_pointer, first_pointer + 4 * int(row[first_pointer - 1]), 4)
    pointers = [(row[i], row[i + 2] + row[i + 1]) for i in starts]
    gloss = " ".join(row[row.index("|") + 1 :])
    return Synset(
        part,
        tuple(lemmas),
        gloss.partition('"')[0].strip("; "),
        tuple(re.findall('"([^"]+)"', gloss)),
        tuple(key for symbol, key in pointers if symbol in BROADER),
        tuple(key for symbol, key in pointers if symbol == DOMAIN),
    )
