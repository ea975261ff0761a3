import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.counting import count_pages
from topicwalk.text.index import Numbering
from topicwalk.text.lexicon import tokenize
from topicwalk.text.tokens import most_tokens


def tokenized(text):
    return tokenize(Strings.from_list([text]), current_alphabet())


def tokens(text):
    found = tokenized(text)
    return [text[a:b] for a, b in zip(found.token_starts, found.token_ends, strict=True)]


def key(text):
    return tokenized(text).keys[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Paris), “Rome”!", ["Paris", "Rome"]),
        ("😀 Newton's laws", ["Newton", "s", "laws"]),
        ("C++, C# and a+b", ["C++", "C#", "and", "a", "b"]),
        ("Don’t can't Don'ts", ["Don’t", "can't", "Don", "ts"]),
        ("O'Neal's l'eau", ["O'Neal", "s", "l", "eau"]),
        ("東京でJava™", ["東", "京", "で", "Java"]),
        ("ที่นี่", ["ที่", "นี่"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("cafe\u0301s", ["cafe\u0301s"]),
        ("a\ud800b", ["a", "b"]),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("İstanbul", "istanbul"),
        ("Diyarbakır", "DIYARBAKIR"),
        ("Việt", "Vie\u0302\u0323t"),
        ("ﬁnance", "finance"),
        ("Ｔｏｋｙｏ", "tokyo"),
        ("ｶﾞｽ", "ガス"),
        ("photo\u00adgraph", "photograph"),
        ("New-York", "new\u00a0 york"),
        ("New\r\nYork", "New York"),
        ("don’t", "DON'T"),
    ],
)
def test_spellings_of_one_phrase(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("résumé", "resume"),
        ("ガス", "カス"),
        ("C", "C++"),
        ("C#", "C++"),
        ("New York", "New. York"),
        ("New York", "New, York"),
        ("New York", "New\n\nYork"),
        ("New York", "York New"),
        ("note book", "notebook"),
    ],
)
def test_different_phrases(one, other):
    assert key(one) != key(other)


LETTERS = st.characters(categories=["Lu", "Ll", "Lo", "Zs", "Nd"], max_codepoint=0xD7A3)


@given(st.text(LETTERS))
def test_composition_never_matters(text):
    forms = [unicodedata.normalize(form, text) for form in ("NFC", "NFD")]
    assert key(text) == key(forms[0]) == key(forms[1])


@given(st.text(st.characters() | st.sampled_from("nt'’+#. \nあ")))
def test_spans_are_ordered_and_inside_the_text(text):
    found = tokenized(text)
    bounds = np.stack([found.token_starts, found.token_ends], axis=1).ravel()
    assert (np.diff([0, *bounds, len(text)]) >= 0).all()
    assert (found.token_ends > found.token_starts).all()
    assert found.lengths[0] <= most_tokens(len(text.encode(errors="replace")))


WORDS = st.lists(st.sampled_from(["ab", "cd", "é", "xyz"]), min_size=1, max_size=4).map(" ".join)


@given(st.lists(WORDS, min_size=1), st.lists(st.lists(WORDS).map(" ".join)))
def test_page_counts_equal_brute_force(phrases, pages):
    batches = Strings.from_list(page.upper() for page in pages).batches(3)
    expected = [sum(f" {phrase} " in f" {page} " for page in pages) for phrase in phrases]
    assert count_pages(Strings.from_list(phrases), batches).tolist() == expected


@given(st.lists(st.lists(st.integers(0, 200) | st.integers(0, 2**64 - 1))))
def test_numbering_equals_a_dict(batches):
    numbering, ids = Numbering(), {}
    for keys in batches:
        expected = [ids.setdefault(key, len(ids)) for key in keys]
        assert numbering.add(np.array(keys, np.uint64)).tolist() == expected
