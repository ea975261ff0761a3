"""One list of topics for all languages."""

import pytest

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.errors import TopicError

TEXTS = [
    "Die Zentralbank senkte die Zinsen, um die Inflation zu bekämpfen.",
    "The striker scored twice in the cup final.",
    "Le médecin a prescrit des antibiotiques au patient.",
]


@pytest.mark.parametrize(
    "names",
    [
        ["Wirtschaft", "Sport", "Gesundheit"],
        ["经济", "体育", "健康"],
        ["Économie et finances", "体育", "Health"],
        ["экономика", "спорт", "здоровье"],
        [f"Themen > {name}" for name in ("Wirtschaft", "Sport", "Gesundheit")],
    ],
)
def test_names_may_be_in_any_language(names):
    found = [row.topics[0].name for row in Classifier(names).pipe(TEXTS)]
    assert found == [name.removeprefix("Themen > ") for name in names]


def test_a_name_is_read_in_the_language_of_its_list():
    classifier = Classifier(["Gift", "Geschenke", "Wetter und Klima", "Sonstiges"])
    texts = ["Arsenic is a deadly poison.", "I wrapped a birthday gift.", "The jury acquitted her."]
    assert classifier.predict(texts).tolist() == ["Gift", "Geschenke", "Sonstiges"]


def test_descriptions_and_keywords_may_be_too():
    topics = {
        "A1": {"description": "Fragen zur Rechnung und zur Zahlung"},
        "Gemeinde": {"keywords": ["Rat", "Bürgermeister"]},
    }
    texts = ["My invoice shows the wrong payment.", "Der Rat hat gestern lange getagt."]
    assert Classifier(topics).predict(texts).tolist() == ["A1", "Gemeinde"]


def test_a_typo_is_still_no_foreign_word():
    with pytest.raises(TopicError, match="Did you mean 'Sports'"):
        Classifier(["Sprots", "Music"])


def test_a_taxonomy_serves_all_languages(football):
    rows = Classifier("iab", depth=1).pipe(football[code] for code in ("de", "ja", "ru"))
    assert [row.topics[0].name for row in rows] == ["Sports"] * 3


def test_what_was_learned_in_one_language_serves_the_others():
    examples = {
        "T1": ["my invoice is wrong", "refund the payment", "the price on the bill"],
        "T2": ["I forgot my password", "cannot log in to my account", "reset the password"],
    }
    learned = Classifier().learn(examples=examples)
    texts = ["Die Rechnung ist leider falsch", "He olvidado mi contraseña"]
    assert learned.predict(texts).tolist() == ["T1", "T2"]


def test_a_pack_in_another_language_inherits_its_words(tmp_path):
    tables = {
        "categories": [(name, "Alles") for name in ("Medizin", "Fußball", "Musik")],
        "articles": [("Robert Koch", "Medizin"), ("Gift", "Medizin"), ("Bundesliga", "Fußball")],
    }
    pack = make_pack(tmp_path, language="de", inherit=True, **tables)
    classifier = Classifier(pack=pack.name, explain=True)
    assert classifier.topic_names == ["Fußball", "Medizin", "Musik"]
    texts = [
        "Der Arzt verschreibt dem Patienten Tabletten.",
        "Die Sängerin spielt Gitarre und Klavier.",
        "Robert Koch untersuchte das Gift.",
    ]
    rows = list(classifier.pipe(texts))
    assert [row.topics[0].name for row in rows] == ["Medizin", "Musik", "Medizin"]
    assert [entity.article for entity in rows[2].entities] == ["Robert Koch", "Gift"]
    assert Classifier(["Medizin", "Kochen"], pack=pack.name).predict(
        ["Die Suppe wird mit Salz und Pfeffer gewürzt."]
    ).tolist() == ["Kochen"]
    bare = make_pack(tmp_path, language="de", **tables)
    row = Classifier(pack=bare.name).classify(texts[0])
    assert (row.status, row.language) == ("no_evidence", "de")
