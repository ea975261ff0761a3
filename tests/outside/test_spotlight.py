import base64
import json
import random
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.cluster import free_port
from support import awkward_wiki as wiki
from support.stand_ins import STACK_TRACE, Reply, Spotlight
from topicwalk.annotate import spotlight as module
from topicwalk.annotate.spotlight_client import Link
from topicwalk.errors import InputError, OptionsError, ServiceError

TEXT = f"about {wiki.PHRASE_OF['In a topic']}"
FAULTS = {
    "bad gateway": Reply(502),
    "under load": Reply(403),
    "throttled": Reply(429),
    "fault of its own": Reply(400, STACK_TRACE),
    "dropped": Reply(0),
    "cut short": Reply(body=b'{"@text": "', missing=20),
    "a web page": Reply(body=b"<html>Sign in</html>"),
    "other JSON": Reply(body=b"{}"),
    "too slow": Reply(body=b'{"@text": ""}', delay=1.5),
}


def classifier(pack, **options):
    return wiki.classifier(pack, annotator="spotlight", explain=True, **options)


def entities(pack, text):
    return [(e.start, e.end, e.article) for e in classifier(pack).classify(text).entities]


def test_a_curly_apostrophe_is_no_error(pack, spotlight, monkeypatch):
    monkeypatch.setitem(spotlight.phrases, "Alzheimer's disease", "York")
    [entity] = classifier(pack).classify("It’s Alzheimer’s disease").entities
    assert (entity.start, entity.text, entity.article) == (5, "Alzheimer’s disease", "York")


def test_offsets_count_code_points(pack, spotlight):
    assert entities(pack, "😀😀 York 𝒳\r\né York😀") == [(3, 7, "York"), (13, 17, "York")]


def test_the_longest_of_overlapping_mentions_wins(pack, spotlight):
    found = entities(pack, "New York Times in New York")
    assert found == [(0, 14, "The New York Times"), (18, 26, "New York")]


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 6), st.floats(0, 1))))
def test_a_mention_is_dropped_only_for_a_kept_one_at_least_as_long(spans):
    links = [Link(start, start + size, "", score) for start, size, score in spans]
    kept = module.without_overlaps(links)
    assert all(a.end <= b.start for a, b in zip(kept, kept[1:]))  # noqa: B905, RUF007
    for link in links:
        rivals = [k for k in kept if k.start < link.end and link.start < k.end]
        assert max(k.end - k.start for k in rivals) >= link.end - link.start


def test_a_long_text_is_split_and_loses_nothing_at_the_cuts(pack, spotlight, monkeypatch):
    words = ["New York Times", "New York", "Yorkshire", "😀", "so"]
    text = " ".join(random.Random(1).choices(words, k=800))
    whole = entities(pack, text)
    assert len(spotlight.requests) == 1
    monkeypatch.setattr(module, "PART_LENGTH", 97)
    monkeypatch.setattr(module, "MARGIN", 20)
    assert entities(pack, text) == whole
    assert max(len(request["text"]) for request in spotlight.requests[1:]) == 137


def test_a_text_past_the_limit_of_a_post_is_annotated(pack, spotlight):
    spotlight.phrases = {"York": "York"}
    assert entities(pack, "é " * 400_000 + "York") == [(800_000, 800_004, "York")]


def test_requests_run_side_by_side_over_few_connections(pack, spotlight):
    together, answer = threading.Barrier(4, timeout=30), spotlight.answer
    spotlight.answer = lambda *request: (together.wait(), answer(*request))[1]
    assert {result.status for result in classifier(pack).pipe([TEXT] * 64)} == {"ok"}
    assert len(spotlight.connections) == 4


def test_settings_are_sent_and_a_text_cannot_add_others(pack, spotlight, monkeypatch):
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_CONFIDENCE", "0.35")
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_SUPPORT", "20")
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_URL", spotlight.url.replace("//", "//me:p%40ss@") + "/")
    classifier(pack).classify("a&support=1&sparql=x+y")
    login = "Basic " + base64.b64encode(b"me:p@ss").decode()
    sent = {"text": "a&support=1&sparql=x+y", "confidence": "0.35", "support": "20", "login": login}
    assert spotlight.requests == [sent]


def test_texts_that_spotlight_would_choke_on(pack, spotlight):
    results = list(classifier(pack).pipe(["", " \n", "nothing known", f"\0{TEXT}"]))
    assert [result.status for result in results] == ["no_evidence"] * 3 + ["ok"]
    assert len(spotlight.requests) == 2


def test_titles_follow_the_packs_redirects_and_unknown_ones_are_counted(pack, spotlight):
    assert entities(pack, "Old name") == [(0, 8, "Café Müller")]
    texts = ["Stranger", "York and Stranger"]
    assert wiki.run_with_unknown(pack, texts, annotator="spotlight") == ([{}, {}], {"articles": 2})


def test_a_reply_from_a_model_of_another_language(pack, spotlight):
    resource = {"@URI": "http://ja.dbpedia.org/resource/東京_(曲)/1", "@surfaceForm": "東京"}
    resource |= {"@offset": "2", "@similarityScore": "1.0"}
    spotlight.faults = [Reply(body=json.dumps({"@text": "", "Resources": [resource]}).encode())] * 2
    assert entities(pack, "私は東京") == [(2, 4, "東京 (曲)/1")]
    assert "offsets do not fit" in classifier(pack).classify("私は京都").error


def test_words_come_from_the_pack(pack, spotlight):
    result = classifier(pack, method="weighted").classify(f"voters {TEXT} weaving")
    quoted = {topic.name: topic.evidence[0].text for topic in result.topics}
    assert [quoted[topic] for topic in wiki.TOPICS] == ["weaving", TEXT[6:], "voters"]


def test_a_refused_text_is_an_error_and_the_others_go_on(pack, spotlight):
    results = list(classifier(pack, method="weighted").pipe([TEXT, "voters POISON", TEXT]))
    assert [result.status for result in results] == ["ok", "error", "ok"]
    assert results[1].error == "Spotlight refuses this text (HTTP 400)"
    with pytest.raises(InputError, match="text 1: Spotlight refuses"):
        classifier(pack).transform(["POISON"])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_changes_nothing(pack, spotlight, monkeypatch, fault):
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_RETRY_SECONDS", "60")
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_TIMEOUT", "0.3")
    spotlight.faults = [FAULTS[fault]] * 2
    assert wiki.counts(classifier(pack).classify(TEXT)) == {wiki.TOPICS[1]: 1}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_outage_is_never_an_answer(pack, spotlight, monkeypatch, fault):
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_TIMEOUT", "0.3")
    spotlight.outage = FAULTS[fault]
    with pytest.raises(ServiceError, match=r"^Spotlight "):
        list(classifier(pack).pipe([TEXT] * 30))
    assert len(spotlight.requests) < 30


def test_a_request_to_stay_away_is_obeyed(pack, spotlight, monkeypatch):
    monkeypatch.setenv("TOPICWALK_SPOTLIGHT_RETRY_SECONDS", "60")
    spotlight.faults = [Reply(429, headers=[("Retry-After", "3600")])]
    with pytest.raises(ServiceError, match="HTTP 429"):
        classifier(pack).classify(TEXT)


def test_a_wrong_address_names_the_variable_and_no_secret(pack, spotlight, monkeypatch):
    closed = f"http://me:secret@127.0.0.1:{free_port()}/rest"
    for url in (closed, spotlight.url.removesuffix("/rest")):
        monkeypatch.setenv("TOPICWALK_SPOTLIGHT_URL", url)
        with pytest.raises(ServiceError, match="check TOPICWALK_SPOTLIGHT_URL") as caught:
            classifier(pack).classify(TEXT)
        assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [("URL", ""), ("URL", "localhost:2222"), ("URL", "http://h:x/"), ("CONFIDENCE", "35")],
)
def test_a_bad_setting_is_named(pack, spotlight, monkeypatch, name, value):
    monkeypatch.setenv(f"TOPICWALK_SPOTLIGHT_{name}", value)
    with pytest.raises(OptionsError, match=f"TOPICWALK_SPOTLIGHT_{name}"):
        classifier(pack).classify(TEXT)


def recorded(text, *resources):
    """As a real server writes it: types, doubles with an exponent, and the model's own prefix."""
    keys = "@URI", "@surfaceForm", "@offset", "@similarityScore"
    rest = {
        "@support": "5158",
        "@types": "Schema:Place,DBpedia:Place",
        "@percentageOfSecondRank": "6.3E-5",
    }
    asked = {
        "@confidence": "0.5",
        "@support": "0",
        "@types": "",
        "@sparql": "",
        "@policy": "whitelist",
    }
    found = [dict(zip(keys, each, strict=True)) | rest for each in resources]
    return json.dumps({"@text": text, **asked, "Resources": found}, ensure_ascii=False).encode()


def test_replies_in_the_recorded_form_are_read(pack, monkeypatch):
    english, japanese = "From York – to the Kingdom (1701–1918).", "特急はるかで京都に行った"
    replies = [
        recorded(
            english,
            ("http://dbpedia.org/resource/York", "York", "5", "0.9998758570579835"),
            ("http://dbpedia.org/resource/Kingdom_of_Prussia", "Kingdom", "19", "7.5E-1"),
        ),
        recorded(japanese, ("http://ja.dbpedia.org/resource/はるか_(列車)", "はるか", "2", "1.0")),
    ]
    with Spotlight({}, replies).serving("/rest") as url:
        monkeypatch.setenv("TOPICWALK_SPOTLIGHT_URL", url)
        rows = list(classifier(pack).pipe([english, japanese]))
    assert [[(e.start, e.text, e.article, e.score) for e in row.entities] for row in rows] == [
        [(5, "York", "York", 0.9999), (19, "Kingdom", "Kingdom of Prussia", 0.75)],
        [(2, "はるか", "はるか (列車)", 1.0)],
    ]
