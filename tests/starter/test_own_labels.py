"""Narrow and in-house labels. The texts and their topics are model-written."""

import json
import subprocess
import sys

import numpy as np
import pytest

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.errors import TopicError
from topicwalk.pack import open_pack

DESK = [
    *["reset_password", "password_not_working", "why_change_password", "change_password"],
    *["change_address", "parcel_not_delivered", "parcel_delivered_damaged", "delivery_cost"],
    *["cancel_order", "cancel_subscription", "order_status", "stolen_or_missing_parcel"],
]


def first(topics, text, **options):
    found = Classifier(topics, **options).classify(text).topics
    return found[0].name if found else None


def relevance(topic, text):
    return Classifier([topic]).relevance([text])[0, 0]


def reasons(topics, text):
    evidence = Classifier(topics, explain=True).classify(text).topics[0].evidence
    return {item.text: (item.source, item.via, item.path) for item in evidence}


def test_names_in_one_subject_classify_as_themselves():
    assert Classifier(DESK).transform(DESK).argmax(axis=1).tolist() == list(range(len(DESK)))


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("How do I change my password?", "change_password"),
        ("We moved house, so the address is different now", "change_address"),
        ("Is there a fee for delivery?", "delivery_cost"),
        ("A thief took the package from my porch", "stolen_or_missing_parcel"),
    ],
)
def test_names_in_one_subject_are_told_apart(text, topic):
    assert first(DESK, text) == topic


@pytest.mark.parametrize(
    ("topic", "about", "beside"),
    [
        (
            "kabaddi",
            "The kabaddi raider scored twice",
            "Liverpool beat Arsenal 3-1 in the Premier League",
        ),
        ("Joomla", "My Joomla template broke", "Which WordPress plugin suits a blog?"),
        ("Denver", "Snow closed the Denver airport", "Texas and Ohio voted on Tuesday"),
    ],
)
def test_a_narrow_topic_is_not_all_of_its_subject(topic, about, beside):
    assert relevance(topic, about) > 0.5
    assert relevance(topic, beside) < 0.3


def test_a_synonym_is_all_of_its_category():
    assert relevance("Soccer", "Liverpool beat Arsenal 3-1 in the Premier League") > 0.5


def test_its_subject_still_makes_a_narrow_topic_the_best_fit_and_says_so():
    found = reasons(["kabaddi", "Law"], "The team won the volleyball and handball matches")
    assert {path for *_, path in found.values()} == {("kabaddi",)}
    assert found["volleyball"][:2] == ("subject", "Team sports")
    by_paths = Classifier(["kabaddi"], method="paths", explain=True).classify(
        "Netball and Handball"
    )
    assert {item.source for item in by_paths.topics[0].evidence} == {"subject"}


def test_each_source_gives_its_reason():
    found = reasons(DESK, "A thief took my parcel")
    assert found["thief"] == ("vectors", "stolen", ("stolen_or_missing_parcel",))
    assert found["parcel"] == ("words", None, ("stolen_or_missing_parcel",))
    source, _, path = reasons(["Music"], "a saxophone")["saxophone"]
    assert (source, path[-1], len(path) > 1) == ("graph", "Music", True)


def test_shares_add_up_whatever_the_sources():
    texts = ["A thief took my parcel", "The court fined the band", "cheap shipping", "w2 forms"]
    for result in Classifier([*DESK, "Law", "kabaddi", "w2"], top=0, explain=True).pipe(texts):
        for topic in result.topics:
            assert all(item.share >= 0 for item in topic.evidence)
            assert sum(item.share for item in topic.evidence) == pytest.approx(
                topic.score, abs=2e-6
            )


@pytest.mark.parametrize(
    ("name", "far_off"),
    [
        ("Topic Modeling", "The supermodel walked the runway at fashion week"),
        ("Memory leak", "Childhood memories fade as the brain forgets"),
        ("lost_or_stolen_card", "He dealt the cards for a game of poker"),
    ],
)
def test_a_name_never_lands_in_a_far_off_subject(name, far_off):
    assert {source for source, *_ in reasons([name], f"{far_off}. {name}").values()} <= {
        "vectors",
        "words",
    }
    assert relevance(name, far_off) < 0.5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Eldercare", "Who pays for ELDERCARE?"),
        ("Eldercare", "Who pays for elder care?"),
        ("w2", "Where are the W2s?"),
        ("w2", "Where is my W-2?"),
        ("Zorbix", "zorbixes qwv zzkj plomf"),
        ("QuuxFlow", "QuuxFlow is down"),
        ("1984", "It was 1984"),
        ("Yes", "yes"),
    ],
)
def test_an_unknown_word_matches_itself_and_its_forms(name, text):
    assert first(["Law", name], text) == name
    assert relevance(name, text) > 0.5


def test_small_words_of_a_name_are_no_evidence():
    classifier = Classifier(["IT", "Food and drink", "why_change_password", "Formula 1"])
    assert not classifier.transform(
        ["it is the 1 and why", "Wateja wetu hawapendi Formula hiyo tena"]
    ).any()


def test_all_typos_come_in_one_message():
    with pytest.raises(
        TopicError, match=r"'Shipping' for 'Shiping'.*'late payments' for 'late paymnets'"
    ):
        Classifier(["Shiping", "Law", "late paymnets", "Eldercare"])
    assert first({"Shiping": "Our courier, Shiping Ltd"}, "Shiping is late") == "Shiping"
    names = ["Figma", "Okta", "Marketo", "Dribbble", "Webhooks", "Upskilling"]
    assert Classifier(names).topic_names == names


@pytest.mark.parametrize(
    "other", ["Other", "Misc", "none_of_the_above", {"name": "Rest", "other": "true"}]
)
def test_other_takes_what_fits_nothing_else(other):
    classifier = Classifier([other, "Law", "Music"], top=0, explain=True)
    texts = [
        "Simmer the onions in butter",
        "The court upheld the treaty",
        "",
        "asdf qwer zxcv hjkl",
    ]
    assert [np.argmax(row) if row.any() else None for row in classifier.transform(texts)] == [
        0,
        1,
        None,
        None,
    ]
    assert (classifier.relevance(texts)[:, 0] >= 0.5).tolist() == [True, False, False, False]
    assert classifier.classify(texts[0]).topics[0].evidence == []


def test_a_description_explains_an_opaque_name():
    topics = {
        "Queue A": {"description": "Invoices, refunds and anything else about money"},
        "Queue B": "Crashes, error messages and trouble with Zorbix",
    }
    texts = ["I was charged twice", "The app freezes on start", "zorbix"]
    assert Classifier(topics).transform(texts).argmax(axis=1).tolist() == [0, 1, 1]


def test_exclusions_hold_for_vectors_too():
    pets = {"name": "Pets", "exclude": {"categories": ["Dogs"], "keywords": ["cat video"]}}
    scores = Classifier([pets]).transform(["puppy", "a cat video", "kitten"])
    assert scores[:, 0].tolist() == [0, 0, 1]


def test_relevance_depends_on_no_other_topic_or_text():
    texts = ["A thief took my parcel", "The court fined the band", "#ChangePassword now"]
    together = Classifier([*DESK, "Law", "Other"]).relevance(texts)
    for column, name in enumerate([*DESK, "Law"]):
        alone = Classifier([name])
        assert [alone.relevance([text])[0, 0] for text in texts] == together[:, column].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "Lovely cake today https://www.example.org/watch?v=abc123 https://t.co/xYz12",
        "Lovely cake today, write to guitar.lessons@music.example.org",
        '<div class="post"><p style="font-family: Arial">Lovely&nbsp;<b>cake</b> today</p></div>',
    ],
)
def test_links_and_markup_are_no_evidence(text):
    plain = "Lovely cake today" + ", write to" * ("write" in text)
    assert np.array_equal(*Classifier().transform([text, plain]))


def test_offsets_stay_the_users():
    text = (
        '<a title="é😀">Caf&eacute;</a> &amp; www.example.org with <i>Miles&#32;Davis</i> in Paris'
    )
    entities = Classifier(explain=True).classify(text).entities
    assert [(text[e.start : e.end], e.article) for e in entities][-2:] == [
        ("Miles&#32;Davis", "Miles Davis"),
        ("Paris", "Paris"),
    ]
    assert first(None, "Me &amp; you &amp; them") is None


def test_a_keyword_that_is_an_address_is_still_found():
    topics = {"Ours": {"keywords": ["help@acme.example", "acme"]}}
    assert reasons(topics, "Ask help@acme.example") == {
        "help@acme.example": ("words", None, ("Ours",))
    }


@pytest.mark.parametrize(
    "tag", ["#ClimateChange", "#climatechange", "é #CLIMATECHANGE", "ClimateChange"]
)
def test_the_words_of_a_hashtag_count(tag):
    (topic, *_) = Classifier(explain=True).classify(tag).topics
    assert (topic.name, topic.evidence[0].text.lower()) == ("Environment", "climatechange")


def test_a_known_word_and_a_code_stay_whole():
    assert list(reasons(None, "#YouTube")) == ["YouTube"]
    assert first(None, "x9Cat3Dog7qZ a3f9c0de") is None


def test_other_packs_inherit_the_vectors(tmp_path):
    edges, articles = [("Plumbing", "Top")], [("Tap", "Plumbing")]
    pack = make_pack(tmp_path, categories=edges, articles=articles, inherit=True)
    assert np.count_nonzero(pack.vectors.scales) == np.count_nonzero(open_pack().vectors.scales)
    assert first(DESK, "A thief took the package", pack=pack.name) == "stolen_or_missing_parcel"


def test_topics_show_tells_what_each_name_became():
    command = [sys.executable, "-m", "topicwalk_services.cli", "topics", "show"]
    lines = subprocess.check_output([*command, "kabaddi", "stolen Zorbix", "Other"]).splitlines()
    narrow, unknown, other = map(json.loads, lines)
    assert [(each["name"], each["wider"]) for each in narrow["categories"]] == [
        ("Team sports", True)
    ]
    assert "unknown word Zorbix" in unknown["found"]
    assert {"stole", "theft"} & set(unknown["nearest"])
    assert other["found"] == ["what fits nothing else"]
