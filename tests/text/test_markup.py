import html
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicwalk.strings import Strings
from topicwalk.text.markup import without_markup

MARKUP = [
    "https://example.org/p/index.html?a=1&b=2#top",
    "HTTP://EXAMPLE.ORG",
    "https://fr.example.org/wiki/Café_(boisson)",
    "www.example.org",
    "t.co/xYz12",
    "bbc.co.uk/news/music",
    "jo.doe+music@mail.example.org",
    "mailto:zoë@example.org",
    "<br/>",
    "</p>",
    "<o:p>",
    '<a href="https://example.org" title="日本">',
    "<!-- a <b>note</b> -->",
    "<!DOCTYPE html>",
    "<SCRIPT>if (a < b) play()</script>",
    '<style type="text/css">p { color: black }</style>',
]
PLAIN = [
    "a <b and c> d",
    "x < y, y > z",
    "<Climate change>",
    "I <3 cats",
    "AT&T; R&D & more",
    "&nonsense;",
    "and/or 24/7 1/2",
    "Node.js/React",
    "ASP.NET/C#",
    "U.S./U.K.",
    "Amazon.com",
    "@user, meet me @ noon",
    "Awww. So sweet",
    "Note: // a comment",
    "日本語 😀",
]


def blanked(text):
    return without_markup(Strings.from_list(["<", text, ">"]))[1]


def words(text):
    return text.replace("|", " ").replace("\xad", "").split()


@pytest.mark.parametrize("seed", range(5))
def test_markup_goes_and_the_rest_stays_in_place(seed):
    rng = random.Random(seed)
    for _ in range(200):
        pieces = rng.choices(MARKUP + PLAIN, k=rng.randint(0, 6))
        kept = " \n".join(" " * len(piece) if piece in MARKUP else piece for piece in pieces)
        assert blanked(" \n".join(pieces)).replace("|", " ") == kept


@pytest.mark.parametrize(
    "text", ["R&amp;B", "caf&eacute; au&nbsp;lait", "don&#39;t", "it&#x2019;s 5&euro;", "&lt;3"]
)
def test_a_reference_is_its_character(text):
    assert words(blanked(text)) == html.unescape(text).split()
    assert len(blanked(text)) == len(text)


def test_an_address_ends_before_a_script_without_spaces():
    assert words(blanked("詳細はhttps://example.org/aを参照、連絡jo@example.org。")) == [
        "詳細は",
        "を参照、連絡",
        "。",
    ]


def test_an_unclosed_script_hides_only_its_tag():
    assert words(blanked("Is <script> safe? <!-- or")) == ["Is", "safe?", "<!--", "or"]


@given(
    st.lists(st.sampled_from([*"<>&#;/:@.!-= xé日😀", "www", "amp", "39", "t", "org", "script"]))
)
def test_offsets_never_move(pieces):
    text = "".join(pieces)
    assert len(blanked(text)) == len(text)
