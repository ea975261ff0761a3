"""A language's glossary, compiled for one pack when the language is first met."""

from __future__ import annotations

import zlib
from typing import NamedTuple

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import leaf
from topicwalk.languages import tables
from topicwalk.languages.letters import MOST_LETTERS, SHORTEST_STEM, Letters, spell
from topicwalk.languages.tables import GlossaryTable
from topicwalk.pack import Pack
from topicwalk.pack.arrays import cached_arrays
from topicwalk.pack.npz import checksums
from topicwalk.pack.pack import TELLING
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet, with_folds
from topicwalk.text.index import KeyIndex
from topicwalk.text.lexicon import Lexicon, LexiconBuilder, tokenize
from topicwalk.text.tokens import mix

_COLUMNS = ("entries", "missing", "zipfs", "stands", "best", "best_keys")
_LETTER_COST = 3  # In steps of frequency: a stem stands for a short word before a long one.
# These write prepositions and articles onto a word, or inflect its start.
_LONGEST_PREFIXES = {"ar": 3, "he": 3, "fa": 2, "id": 4, "ms": 4, "fil": 3}


class Glossary(NamedTuple):
    """The lexicon has the words, and every start of one. An entry is a word's row in the table.

    For each id of the lexicon, `entries` has the entry or -1, and `missing` the number of letters
    by which that word is longer. An entry `stands` if it is read as the English word of its
    spelling. `best` has its best translation among `english_words()`, or -1 for its own spelling.
    `words` are its words in the pack, with the best last.
    """

    alphabet: Alphabet
    lexicon: Lexicon
    entries: np.ndarray
    missing: np.ndarray
    zipfs: np.ndarray
    stands: np.ndarray
    best: np.ndarray
    best_keys: np.ndarray
    words: Csr
    longest_prefix: int


def open_glossary(language: str, pack: Pack) -> Glossary:
    """One process compiles it, and all map the same file."""
    path = tables.glossary_file(language)
    key = f"glossary {language} {pack.manifest.content_id} {zlib.crc32(checksums(path))}"
    arrays = cached_arrays(key, lambda: _compiled(GlossaryTable.load(path), pack))
    alphabet = pack.alphabet
    if "alphabet.kinds" in arrays:
        alphabet = Alphabet(*(arrays[f"alphabet.{field}"] for field in Alphabet._fields))
    table = KeyIndex(arrays["lexicon.table.slots"], arrays["lexicon.table.keys"])
    return Glossary(
        alphabet,
        Lexicon(table, arrays["lexicon.flags"]),
        words=arrays.csr("words"),
        longest_prefix=_LONGEST_PREFIXES.get(language, 0),
        **{name: arrays[name] for name in _COLUMNS},
    )


@leaf
def _stems(
    data: np.ndarray, offsets: np.ndarray, words: np.ndarray, alphabet: Alphabet, letters: Letters,
    keys: np.ndarray, owners: np.ndarray, missing: np.ndarray,
) -> int:  # fmt: skip
    written = 0
    for word in words:
        count = spell(data, offsets[word], offsets[word + 1], MOST_LETTERS, alphabet, letters)
        value = np.uint64(0)
        for at in range(count - 1):
            value = value * letters.factors[at] + letters.terms[at]
            if at + 1 >= SHORTEST_STEM:
                keys[written], owners[written], missing[written] = mix(value), word, count - at - 1
                written += 1
    return written


def _compiled(table: GlossaryTable, pack: Pack) -> dict[str, object]:
    alphabet = with_folds(pack.alphabet, table.folds) if table.folds else pack.alphabet
    zipfs, spellings = table.zipfs.astype(np.int16), Strings.from_list(table.words)
    order = np.argsort(-zipfs, kind="stable")  # Of words that fold to one, the commonest counts.
    tokenized, builder = tokenize(spellings.take(order), alphabet), LexiconBuilder()
    ids = builder.add(tokenized)

    room = len(spellings.data)
    keys, owners = np.empty(room, np.uint64), np.empty(room, np.int32)
    missing = np.empty(room, np.uint8)
    singles = order[tokenized.lengths == 1]
    count = _stems(
        spellings.data, spellings.offsets, singles, alphabet, Letters.room(), keys, owners, missing
    )
    costs = _LETTER_COST * missing[:count].astype(np.int16) - zipfs[owners[:count]]
    stems = np.argsort(costs, kind="stable")
    ids = np.concatenate([ids, builder.add_keys(keys[stems], keys[:0])])
    firsts = np.diff(np.maximum.accumulate(ids), prepend=-1) > 0
    lexicon = builder.finish()
    rest = 0, len(lexicon.flags) - int(firsts.sum())  # The starts of longer phrases.
    entries = np.concatenate([order, owners[stems]]).astype(np.int32)[firsts]
    missing = np.concatenate([np.zeros(len(order), np.uint8), missing[stems]])[firsts]
    own_keys = np.empty_like(tokenized.keys)
    own_keys[order] = tokenized.keys
    return {
        **({"alphabet": alphabet} if table.folds else {}),
        "lexicon": lexicon,
        "entries": np.pad(entries, rest, constant_values=-1),
        "missing": np.pad(missing, rest),
        "zipfs": table.zipfs,
        **_translations(table, own_keys, pack),
    }


def _translations(table: GlossaryTable, own_keys: np.ndarray, pack: Pack) -> dict[str, object]:
    english = tokenize(Strings.from_list(tables.english_words()), pack.alphabet).keys
    itself = table.translations == tables.ITSELF
    keys = np.where(itself, own_keys[:, None], english.take(table.translations, mode="clip"))
    words = pack.words_of(keys.ravel()).reshape(keys.shape)[:, ::-1]
    shares = table.shares[:, ::-1] / np.float32(tables.SHARE_STEPS)
    kept = (words >= 0) & (shares > 0)
    kept[kept] = pack.lexicon.flags[words[kept]] & TELLING != 0
    return {
        "stands": itself[:, 0] & (table.shares[:, 0] == tables.SHARE_STEPS),
        "best": np.where(itself[:, 0], -1, table.translations[:, 0].astype(np.int32)),
        # A doubtful translation is no keyword.
        "best_keys": keys[:, 0] * (table.shares[:, 0] * 4 >= tables.SHARE_STEPS),
        "words": Csr(offsets_of(kept.sum(axis=1)), words[kept], shares[kept].astype(np.float32)),
    }
