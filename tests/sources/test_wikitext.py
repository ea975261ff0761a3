import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicwalk.sources import wikitext
from topicwalk.sources.site import Site
from topicwalk.sources.wikitext.scanning import ENGLISH_TITLE, LINK, SWITCH, USES_TEMPLATE
from topicwalk.strings import Strings

RUSSIAN = Site("ru", "ruwiki", {"Категория": 14, "Файл": 6, "Обсуждение участника": 3})


def references(text, kind, site=RUSSIAN):
    parsed = wikitext.parse(Strings.from_list([text]), site)
    rows = zip(parsed.kinds, parsed.titles, parsed.anchors, strict=True)
    return [(title, anchor) for found, title, anchor in rows if found == kind]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("'''Bold''' and ''italic'' isn't lost", "Bold and italic isn't lost"),
        ("a {{cite|b={{c|[[d]]}}|e}} f", "a f"),
        ("a<ref name=x>b [[c]]</ref><ref name=y /> d", "a d"),
        ("a <!-- [[b]] }} --> c <!-- never closed", "a c"),
        ("[[File:x.jpg|thumb|A [[dog]] [http://x.org y]]] runs", "runs"),
        ("== Life ==\n* one\n## two\n\n\nthree", "Life\none\ntwo\nthree"),
        ('a\n{| class="x"\n! h\n|-\n| [[b]] || c\n|}\nd', "a\nd"),
        ("[https://example.org/a?b=1 the site] [//x.org] [sic]", "the site sic"),
        ("a&nbsp;b &amp; &#233;&#x1F600; &Eacute; AT&T &nosuch; &#xD800;", None),
        ("<nowiki>[[a]] {{b}}</nowiki> <math>x^{{2}}</math>c", "[[a]] {{b}} c"),
        ("1 < 2 and 3 > 2, x<br>y <B>z</B>", "1 < 2 and 3 > 2, x y z"),
        ("{{never closed, but [[the rest]] stays", "never closed, but the rest stays"),
        ("[[:Category:Law|laws]] [[wikt:word|words]] [[de:Recht]] __NOTOC__", "laws words"),
        ("", ""),
    ],
)
def test_plain_text(text, plain):
    expected = "a b & é😀 É AT&T &nosuch; &#xD800;" if plain is None else plain
    assert wikitext.plain_text(text) == expected


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("[[dog]]s bark", [("Dog", "dogs")]),
        ("[[ new_york  city#History | ''the'' city ]].", [("New york city", "the city")]),
        ("в [[москва|Москв]]е и [[東京]]は", [("Москва", "Москве"), ("東京", "東京")]),
        ("[[CSI: Miami]] [[:élan]]", [("CSI: Miami", "CSI: Miami"), ("Élan", "élan")]),
        (
            "[[AT&amp;T<!-- x -->|it]] [[ßa]] [[ანა]]",
            [("AT&T", "it"), ("ßa", "ßa"), ("ანა", "ანა")],
        ),
        ("{{box|[[A]]}} <ref>[[B]]</ref> [[Файл:x|[[C]]]]", [("A", ""), ("B", ""), ("C", "")]),
        ("[[#Section]] [[{{x}}]] [[обсуждение_Участника:A]] [[zh-min-nan:B]] [[Help:C]]", []),
    ],
)
def test_links_and_their_anchors(text, links):
    assert references(text, LINK) == links


def test_categories_have_local_names_in_any_case():
    text = "[[КАТЕГОРИЯ: право|*]] [[ категория : A_b]] [[cATEGORY:c]] [[:Категория:Нет]]"
    assert wikitext.declared_categories(text, RUSSIAN) == ["Право", "A b", "C"]


def test_a_case_sensitive_wiki_keeps_its_first_letters():
    assert wikitext.linked_articles("[[a]] [[A]] [[a]]", Site(capitalizes=False)) == ["a", "A"]


def test_templates_switches_and_english_titles():
    text = "{{ box_a <!-- x -->\n|y}} {{Template:B}} {{#if:a|__HIDDENCAT__}} [[en:Category:Law]]"
    assert references(text, USES_TEMPLATE) == [("Box a", ""), ("B", "")]
    assert references(text, SWITCH) == [("HIDDENCAT", "")]
    assert references(text, ENGLISH_TITLE) == [("Category:Law", "")]


MARKUP = (
    "[[ ]] {{ }} [ ] { } | : # <!-- --> <ref> </ref> <ref/> <nowiki> </nowiki> <math> </math> < > "
    "<br> & &amp; &#x10FFFF; ; '' == __ _ A a é 東 😀 ɐ Category: File: de: http:// {| ! *"
)
PIECES = MARKUP.split()
PAGES = st.lists(st.lists(st.sampled_from([*PIECES, " ", "\n"])).map("".join), max_size=4)


@settings(max_examples=500)
@given(PAGES)
def test_any_markup_gives_valid_text_and_pages_do_not_affect_each_other(pages):
    together = wikitext.parse(Strings.from_list(pages))
    alone = [wikitext.parse(Strings.from_list([page])) for page in pages]
    for column in ("texts", "titles", "anchors"):
        assert list(getattr(together, column)) == [s for one in alone for s in getattr(one, column)]
    for page, anchor in zip(together.pages, together.anchors, strict=True):
        assert anchor in together.texts[page]


def test_the_kernels_stay_inside_their_arrays():
    """Compiled code checks no bounds, so run it as Python, which does."""
    script = f"""
import random
from topicwalk.sources.wikitext import plain_text
random.seed(1)
for _ in range(3000):
    plain_text("".join(random.choices({[*PIECES, " ", chr(10)]!r}, k=random.randrange(16))))
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("opening", ["[[", "{{", "<ref>", "<nowiki>", "<ref ", "[[a|", "__", "&"])
def test_markup_repeated_without_end_takes_one_pass(opening):
    assert wikitext.plain_text(f"Start {opening * 500_000}</ref>").startswith("Start")
