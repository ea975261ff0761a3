import json

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from redis import Redis

from benchmarks.cluster import free_port
from support import awkward_wiki as wiki
from support.stand_ins import Reply
from topicwalk.errors import ServiceError
from topicwalk.extract import sparql_cache
from topicwalk.outside.dbpedia import decode_title, encode_title

TEXTS, EXPECTED = wiki.TEXTS[:20], wiki.expected_counts()[:20]


def found(pack, texts=TEXTS):
    return list(map(wiki.counts, wiki.classifier(pack, extractor="sparql").pipe(texts)))


def by_name(pack, *titles):
    return wiki.run_with_unknown(pack, titles, annotator="spotlight", extractor="sparql")


def edited(reply, edit, **changes):
    answer = json.loads(reply.body)
    answer["results"]["bindings"] = edit(answer["results"]["bindings"])
    return reply._replace(body=json.dumps(answer).encode(), **changes)


def consistent_but_empty(rows):
    return [{"rows": {"type": "literal", "value": "0"}}]


PARTIAL = {
    "timed out": lambda r: edited(r, consistent_but_empty, headers=[("X-SQL-State", "S1TAT")]),
    "206": lambda r: edited(r, consistent_but_empty, status=206),
    "capped": lambda r: edited(r, consistent_but_empty, headers=[("X-SPARQL-MaxRows", "1")]),
    "first row lost": lambda reply: edited(reply, lambda rows: rows[1:]),
    "last row lost": lambda reply: edited(reply, lambda rows: rows[:-1]),
    "cut short": lambda reply: reply._replace(body=reply.body[:-9], missing=9),
    "a web page": lambda _: Reply(body=b"<html>Under maintenance</html>"),
    **{str(code): lambda _, code=code: Reply(code) for code in (0, 400, 404, 429, 500, 503, 504)},
}


def test_titles_are_spelled_as_dbpedia_spells_them():
    titles = ["Café (a/b) & O'Neil, c+", '"Heroes"', "100% [x]?"]
    spelled = ["Café_(a/b)_&_O'Neil,_c+", "%22Heroes%22", "100%25_%5Bx%5D%3F"]
    assert list(map(encode_title, titles)) == spelled


@given(st.text() | st.text('%2_5 >"\\u{}\n'))
def test_any_title_becomes_one_valid_iri_and_comes_back(title):
    pyoxigraph.NamedNode(f"http://dbpedia.org/resource/{encode_title(title)}")
    assert decode_title(encode_title(title)) == title


@pytest.mark.parametrize("server", ["oxigraph", "virtuoso"])
def test_names_that_only_the_services_know(pack, spotlight, proxied, server, request):
    proxied(request.getfixturevalue(server))
    counts, unknown = by_name(pack, "Newcomer", "Moved twice", "Ping", "Stranger")
    assert counts == [{"Arts & crafts": 1}, {"Arts & crafts": 1}, {}, {}]
    assert unknown == {"articles": 2, "categories": 1}


def test_hidden_categories_are_neither_used_nor_unknown(pack, spotlight, proxied, oxigraph):
    proxied(oxigraph)
    assert by_name(pack, wiki.PHRASE_OF["In a topic"]) == ([{wiki.TOPICS[1]: 1}], {})


def test_a_percent_sign_is_also_tried_unescaped(pack, spotlight, proxied, oxigraph, virtuoso):
    proxied(virtuoso)
    counts, unknown = by_name(pack, "5% raw")
    assert counts[0] and not unknown
    proxied(oxigraph)
    assert by_name(pack, "5% raw") == ([{}], {"articles": 1})


def test_queries_are_batched_and_answers_kept(pack, proxied, oxigraph):
    proxy = proxied(oxigraph)
    assert found(pack, wiki.TEXTS) == found(pack, wiki.TEXTS) == wiki.expected_counts()
    assert len(proxy.requests) == 2


def test_a_row_cap_is_noticed_without_its_header(pack, proxied, virtuoso):
    proxied(virtuoso).alter = lambda reply: reply._replace(headers=())
    assert found(pack) == EXPECTED


def test_an_article_that_cannot_fit_under_the_cap_is_an_error(pack, spotlight, proxied, virtuoso):
    proxied(virtuoso)
    with pytest.raises(ServiceError, match="ResultSetMaxRows"):
        by_name(pack, "Crowded")


@pytest.mark.parametrize("fault", PARTIAL)
def test_a_bad_answer_is_never_used_or_kept(pack, proxied, oxigraph, redis_url, monkeypatch, fault):
    monkeypatch.setenv("TOPICWALK_BROKER", redis_url)
    proxy = proxied(oxigraph)
    good, proxy.alter = proxy.alter, PARTIAL[fault]
    with pytest.raises(ServiceError, match=r"^SPARQL "):
        found(pack)
    assert Redis.from_url(redis_url).dbsize() == 0
    proxy.alter = good
    assert found(pack) == EXPECTED


def test_passing_faults_change_nothing(pack, proxied, oxigraph, monkeypatch):
    monkeypatch.setenv("TOPICWALK_SPARQL_RETRY_SECONDS", "60")
    monkeypatch.setenv("TOPICWALK_SPARQL_TIMEOUT", "1")
    proxied(oxigraph).faults = [Reply(503), Reply(500), Reply(0), Reply(delay=2)]
    assert found(pack) == EXPECTED


@pytest.mark.parametrize(
    ("name", "value"), [("GRAPH", "http://empty.example"), ("RESOURCES", "http://other.example/")]
)
def test_an_endpoint_without_our_data_is_an_error(
    pack, proxied, virtuoso, monkeypatch, name, value
):
    proxied(virtuoso)
    monkeypatch.setenv(f"TOPICWALK_SPARQL_{name}", value)
    with pytest.raises(ServiceError, match=f"has no categories.*TOPICWALK_SPARQL_{name}"):
        found(pack)


def test_redis_shares_answers_between_processes(pack, proxied, oxigraph, redis_url, monkeypatch):
    monkeypatch.setenv("TOPICWALK_BROKER", redis_url)
    proxy = proxied(oxigraph)
    found(pack)
    sparql_cache.shared_cache.cache_clear()
    proxy.outage = Reply(503)
    assert found(pack) == EXPECTED
    redis = Redis.from_url(redis_url)
    assert all(redis.ttl(key) > 0 for key in redis.scan_iter())

    proxied(oxigraph).outage = Reply(503)  # Another endpoint has answers of its own.
    with pytest.raises(ServiceError):
        found(pack)


def test_the_cache_in_redis_is_bounded(pack, proxied, oxigraph, redis_url, monkeypatch):
    monkeypatch.setenv("TOPICWALK_SPARQL_CACHE", redis_url)
    monkeypatch.setattr(sparql_cache, "REDIS_KEYS", 4)
    proxied(oxigraph)
    for _ in range(2):
        sparql_cache.shared_cache.cache_clear()
        assert found(pack) == EXPECTED
    assert Redis.from_url(redis_url).dbsize() == 4


def test_a_lost_cache_costs_only_time(pack, proxied, oxigraph, monkeypatch):
    monkeypatch.setenv("TOPICWALK_BROKER", f"redis://127.0.0.1:{free_port()}")
    proxied(oxigraph)
    assert found(pack) == EXPECTED


def test_the_cache_can_be_turned_off(pack, proxied, oxigraph, monkeypatch):
    monkeypatch.setenv("TOPICWALK_SPARQL_CACHE_SECONDS", "0")
    proxy = proxied(oxigraph)
    assert found(pack) == found(pack) == EXPECTED
    assert len(proxy.requests) == 2
