"""Texts in other languages, with the starter."""

import os
import random
import subprocess
import sys
import unicodedata

import pytest

from topicwalk import Classifier
from topicwalk.errors import OptionsError
from topicwalk.language_codes import READ


@pytest.fixture(scope="module")
def classifier():
    return Classifier(explain=True, top=0)


def relevant(row):
    return {topic.name for topic in row.topics if topic.relevance > 0.5}


def test_every_language_is_told_and_read_in_one_batch(football):
    classifier = Classifier(["Sports", "Politics", "Health", "Music", "Business"])
    assert set(football) == set(READ)
    rows = classifier.pipe(football.values())
    found = {
        code: (row.language, row.topics[0].name) for code, row in zip(football, rows, strict=True)
    }
    assert found == {code: (code, "Sports") for code in football}


def test_a_row_does_not_depend_on_its_batch(classifier, football):
    draw = random.Random(0)
    words = [word for text in football.values() for word in text.split()] + [
        "",
        "ไทย",
        "42",
        "#Tag",
    ]
    texts = [" ".join(draw.sample(words, draw.randrange(4))) for _ in range(150)]
    texts += [text[: draw.randrange(60)] * draw.choice([1, 1, 40]) for text in football.values()]
    draw.shuffle(texts)
    for text, row in zip(texts, classifier.pipe(texts), strict=True):
        alone = classifier.classify(text)
        assert (row.language, row.topics, row.entities) == (
            alone.language,
            alone.topics,
            alone.entities,
        )


@pytest.mark.parametrize(
    ("text", "topic", "word"),
    [
        ("Rezept: Apfelkuchen mit Zimt backen", "Food and drink", "Apfelkuchen"),
        ("Das Handballturnierfinale hat begonnen", "Sports", "Handballturnierfinale"),
        ("Hastanelerimizdeki doktorlarımızdan bahsetti", "Health", "doktorlarımızdan"),
        ("Hän puhui sairaaloissamme työskentelevistä lääkäreistä", "Health", "lääkäreistä"),
        ("醫生在醫院治療病人", "Health", "醫院"),
        ("Лекари у болници су лечили пацијенте који су јуче стигли", "Health", "болници"),
        ("Wir haben das mit machine learning gelöst", "Computing", "machine learning"),
        ("Вчера я установил Linux и Kubernetes", "Computing", "Linux"),
    ],
)  # fmt: skip
def test_explanations_show_the_texts_own_words(classifier, text, topic, word):
    first = classifier.classify(text).topics[0]
    assert first.name == topic
    assert word in [evidence.text for evidence in first.evidence]


def test_accents_may_be_decomposed_and_letters_capital(classifier, football):
    scores = [
        [(topic.name, topic.score) for topic in classifier.classify(text).topics]
        for text in (football["cs"], unicodedata.normalize("NFD", football["cs"]))
    ]
    assert scores[0] == scores[1]
    assert classifier.classify(football["ru"].upper()).topics[0].name == "Sports"


def test_a_word_counts_only_in_its_own_language():
    topics = {"War": {}, "Hats": {}, "Presents": {"keywords": ["gift"]}, "Poison": {}}
    classifier = Classifier(topics, explain=True, top=0)
    german = classifier.classify("Er hat gesagt, das war ein starkes Gift.")
    assert (german.topics[0].name, german.entities) == ("Poison", [])
    assert relevant(german) <= {"Poison"}
    assert relevant(classifier.classify("The hat was a gift from the war.")) >= {"Presents"}


def test_names_still_count(classifier):
    row = classifier.classify("Gestern habe ich viel über Albert Einstein gehört.")
    assert [entity.article for entity in row.entities] == ["Albert Einstein"]
    assert row.topics[0].name == "Physics"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ทีมฟุตบอลชนะการแข่งขัน football", "th"),
        ("ფეხბურთის გუნდმა მატჩი მოიგო", "ka"),
        ("Timu ya mpira ilishinda mechi hiyo kwa sababu ya mabao katika dakika za mwisho", "sw"),
        ("Jalgpallimeeskond võitis mängu, sest nad olid väga head ning kõik teadsid seda", "et"),
        ("Ẹgbẹ́ agbábọ́ọ̀lù náà borí nínú ìdíje pẹ̀lú góòlù méjì ní ìṣẹ́jú tó kẹ́yìn", None),
        ("qwzx vbnmk plkjh zxcvb", None),
        ("", None),
    ],
)
def test_an_unknown_language_gets_no_answer(classifier, text, language):
    row = classifier.classify(text)
    assert (row.status, row.language) == ("no_evidence", language)


def test_a_short_text_is_answered_if_its_readings_agree(classifier):
    row = classifier.classify("музыка и театр")
    assert row.status == "ok"
    row = classifier.classify("fotbal")  # Czech or Romanian.
    assert (row.language, row.topics[0].name) == (None, "Sports")


def test_the_language_can_be_fixed():
    topics = ["Bread", "Medicine"]
    assert Classifier(topics).predict(["pain"]).tolist() == ["Medicine"]
    row = Classifier(topics, language="fr-CA").classify("pain")
    assert (row.language, row.topics[0].name) == ("fr", "Bread")
    row = Classifier(topics, language="EN").classify("Ich backe heute frisches Brot für alle")
    assert (row.language, row.status) == ("en", "no_evidence")
    with pytest.raises(OptionsError, match=r"one of ar, .* not 'German'"):
        Classifier(language="German")


PROGRAM = """
import sys
from topicwalk import Classifier
row = Classifier().classify(sys.argv[1])
print(row.topics[0].score, "topicwalk.languages.lookup" in sys.modules)
"""


def test_a_language_is_compiled_once_and_english_needs_none(topicwalk_home, tmp_path, football):
    Classifier()
    (tmp_path / "packs").symlink_to(topicwalk_home / "packs")

    def run(text, count):
        command, variables = (
            [sys.executable, "-c", PROGRAM, text],
            {"TOPICWALK_HOME": str(tmp_path)},
        )
        processes = [
            subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True)
            for _ in range(count)
        ]
        return {process.communicate()[0].strip() for process in processes}

    assert run(football["en"], 1).pop().endswith("False")
    assert not list(tmp_path.glob("cache/*.data"))
    assert run(football["de"], 3) == {
        f"{Classifier().classify(football['de']).topics[0].score} True"
    }
    assert len(list(tmp_path.glob("cache/*.data"))) == 1
