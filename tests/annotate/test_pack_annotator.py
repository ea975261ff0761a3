import random
import unicodedata

import pytest

from support.packs import make_pack
from topicwalk import Classifier


def linker(tmp_path, articles, **tables):
    rows = [(row, "Things") if isinstance(row, str) else row for row in articles]
    edges = [(category, "Top") for _, category in rows]
    pack = make_pack(tmp_path, categories=edges, articles=rows, **tables)
    classifier = Classifier("wiki", pack=pack.name, explain=True)

    def link(text):
        entities = classifier.classify(text).entities
        assert all(text[entity.start : entity.end] == entity.text for entity in entities)
        return [(entity.text, entity.article) for entity in entities]

    return link


def test_equals_a_brute_force_longest_match(tmp_path):
    rng = random.Random(0)
    words = ["ash", "birch", "cédre", "дуб", "elm"]
    titles = {" ".join(rng.choices(words, k=rng.randint(1, 4))).capitalize() for _ in range(40)}
    titles -= {"Ash", "Elm"}
    link = linker(tmp_path, sorted(titles))
    for _ in range(100):
        tokens, expected, at = rng.choices(words, k=rng.randint(0, 15)), [], 0
        while at < len(tokens):
            runs = [tokens[at:end] for end in range(len(tokens), at, -1)]
            run = next((run for run in runs if " ".join(run).capitalize() in titles), [])
            expected += [" ".join(run).capitalize()] * bool(run)
            at += len(run) or 1
        text = rng.choice([str.upper, str.lower, str.title])("😀 " + " ".join(tokens))
        text = unicodedata.normalize(rng.choice(["NFC", "NFD"]), text)
        assert [article for _, article in link(text)] == expected


def test_punctuation(tmp_path):
    link = linker(tmp_path, ["New York", "New York Times", "St. Louis", "U.S.", "C++", "AT&T"])
    assert link("(New York). Times in St. Louis's U.S. office of AT&T, in C++.") == [
        (title, title) for title in ("New York", "St. Louis", "U.S.", "AT&T", "C++")
    ]


@pytest.mark.parametrize(
    ("language", "titles", "text", "expected"),
    [
        (
            "ja",
            ["東京", "東京大学", "物理学"],
            "私は東京大学で物理学を学ぶ",
            ["東京大学", "物理学"],
        ),
        ("zh", ["足球", "猫"], "𠮷我的猫喜欢足球。", ["猫", "足球"]),
        ("th", ["ฟุตบอล", "น้ำ"], "ฉันชอบฟุตบอลและน้ำมาก", ["ฟุตบอล", "น้ำ"]),
        ("ko", ["서울"], "서울은 크다", ["서울"]),
    ],
)
def test_scripts_without_spaces(tmp_path, language, titles, text, expected):
    link = linker(tmp_path, titles, language=language)
    assert [article for _, article in link(text)] == expected


def test_no_function_words_or_bare_numbers_without_any_counts(tmp_path):
    link = linker(tmp_path, ["The", "It", "1984", "3.14", "X", "Apollo 11", "The Who", "IT"])
    assert link("The year 1984: It is 3.14 times X, said the who of Apollo 11.") == [
        ("Apollo 11", "Apollo 11")
    ]
    assert link("We heard The Who in the IT office") == [("The Who", "The Who"), ("IT", "IT")]


def test_function_words_of_another_language_are_learned_from_titles(tmp_path):
    titles = [f"Schlacht der Gruppe{number}" for number in range(30)]
    link = linker(tmp_path, [*titles, "Der", "Es", "Hund"], language="de")
    assert link("Es ist der Hund. Der Hund!") == [("Hund", "Hund")] * 2


def test_a_common_word_is_no_film(tmp_path):
    link = linker(
        tmp_path,
        [("Frozen", "2013 films"), ("Take That", "English musical groups"), "Music"],
        words=[(word, "", 0) for word in ("frozen", "take", "music")],
    )
    assert link("Frozen pipes and frozen peas: take that music") == [("music", "Music")]
    assert link("FROZEN PIPES BURST") == link("Frozen Pipes Burst Across Town") == []
    assert link("We watched Frozen with Take That") == [("Frozen",) * 2, ("Take That",) * 2]


def test_case_and_link_counts_choose_the_article(tmp_path):
    link = linker(
        tmp_path,
        ["Apple", "Apple Inc.", "Thing"],
        anchors=[("apple", "Apple", 40), ("Apple", "Apple Inc.", 90), ("thing", "Thing", 2)],
        phrases=[("apple", 200), ("Apple", 120), ("thing", 9000)],
    )
    assert link("an apple is a thing from Apple") == [("apple", "Apple"), ("Apple", "Apple Inc.")]


def test_other_mentions_settle_a_phrase(tmp_path):
    link = linker(
        tmp_path,
        [
            *[("Mercury (planet)", "Planets"), ("Venus", "Planets"), ("Zinc", "Metals")],
            *[("Mercury (element)", "Metals"), ("Ada Quill", "1950 births"), "Quill"],
        ],
        anchors=[("Mercury", "Mercury (planet)", 55), ("Mercury", "Mercury (element)", 45)],
    )
    assert link("Mercury and Zinc")[0] == ("Mercury", "Mercury (element)")
    assert link("Mercury and Venus")[0] == ("Mercury", "Mercury (planet)")
    assert link("Ada Quill spoke. Quill left.")[1] == ("Quill", "Ada Quill")
    assert link("Quill left.") == [("Quill", "Quill")]


def test_only_a_few_of_thousands_of_candidates_are_kept(tmp_path):
    anchors = [("Springfield", f"Town {number}", 1 + (number == 7) * 900) for number in range(3000)]
    pack = make_pack(tmp_path, categories=[("Towns", "Top")], anchors=anchors)
    assert pack.candidates.lengths().max() <= 8
    result = Classifier("wiki", pack=pack.name, explain=True).classify("Springfield")
    assert [entity.article for entity in result.entities] == ["Town 7"]


def test_anchors_with_an_article_or_a_possessive_do_not_hide_the_name(tmp_path):
    anchors = [("the Alps", "Alps", 5), ("Rome's", "Rome", 5), ("the Hague", "The Hague", 5)]
    link = linker(tmp_path, ["Alps", "Rome", "The Hague", "Macy's"], anchors=anchors)
    found = link("from the Alps to Rome's Macy's and the Hague")
    assert [text for text, _ in found] == ["Alps", "Rome", "Macy's", "the Hague"]


def test_a_part_of_an_unknown_name_is_not_linked(tmp_path):
    link = linker(tmp_path, ["Quill"], anchors=[("Quill", "Quill", 9)], phrases=[("Quill", 100)])
    assert link("they sell a Quill") == [("Quill", "Quill")]
    assert link("they asked Ada Quill, and Quill agreed") == []


def test_the_inherited_vocabulary_never_hides_the_packs_own_terms(tmp_path):
    pack = make_pack(
        tmp_path,
        categories=[("Drugs", "Top"), ("Places", "Top"), ("Music", "Top")],
        articles=[("Zorbamol", "Drugs"), ("Quimblex", "Drugs"), ("東京", "Places")],
        words=[("flurbing", "Drugs", 1)],
        inherit=True,
    )
    expected = {
        "zorbamol quimblex zorbamol": ["Drugs"],
        "she tuned her guitar": ["Music"],
        "hatutaki kuuza guitar yetu kabisa": [],
        "東京": ["Places"],
        "": [],
        "hatutaki kuuza flurbing guitar yetu": ["Drugs"],
    }
    results = Classifier("wiki", pack=pack.name).pipe(list(expected))
    assert [[topic.name for topic in result.topics] for result in results] == [*expected.values()]
