from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicwalk.errors import LimitError, OptionsError
from topicwalk.report.charts import make_report
from topicwalk.report.corpus import read_corpus
from topicwalk.report.grouping import MAX_GROUPS
from topicwalk.report.totals import summarize


def row(*topics, id="1", **kept):
    ranked = [{"name": name, "score": score, "paths": round(8 * score)} for name, score in topics]
    return {"id": id, "status": "ok" if topics else "no_evidence", "topics": ranked, "kept": kept}


def bars(chart):
    return {bar.name: bar.amount for bar in chart.bars}


scored = st.dictionaries(st.sampled_from("ABCD"), st.sampled_from([0.125, 0.25, 0.5]))
documents = st.lists(st.tuples(scored, st.sampled_from("xyz")), min_size=1, max_size=30)


@given(documents, st.integers(1, 30))
def test_totals_equal_plain_sums_however_the_rows_are_batched(documents, size):
    rows = [
        row(
            *sorted(topics.items(), key=lambda t: -t[1]),
            id=str(number),
            site=site,
            text=f"{number} " * 300,
        )
        for number, (topics, site) in enumerate(documents)
    ]
    corpus = read_corpus([rows[at : at + size] for at in range(0, len(rows), size)], "site")

    assert list(corpus.groups) == sorted({site for _, site in documents})
    for site, group in [(None, corpus.whole), *corpus.groups.items()]:
        members = [r for r in rows if site in (None, r["kept"]["site"])]
        listed = [topic for r in members for topic in r["topics"]]
        summary = summarize(group.topics)
        assert group.statuses == Counter(r["status"] for r in members)
        assert {total["name"] for total in summary} == {topic["name"] for topic in listed}
        assert summary == sorted(summary, key=lambda total: -total["documents"])
        for total in summary:
            led = [r for r in members if r["topics"] and r["topics"][0]["name"] == total["name"]]
            own = [topic for topic in listed if topic["name"] == total["name"]]
            best = sorted(led, key=lambda r: -r["topics"][0]["score"])[:3]
            assert total["documents"] == len(led)
            assert total["share"] == pytest.approx(len(led) / group.statuses["ok"], abs=1e-6)
            assert total["score"] == sum(topic["score"] for topic in own)
            assert total["paths"] == sum(topic["paths"] for topic in own)
            assert [(e["id"], e["text"]) for e in total["examples"]] == [
                (r["id"], r["kept"]["text"][:200]) for r in best
            ]


def test_a_repeated_text_is_one_example():
    rows = [row(("A", 1), text="same")] * 4 + [row(("A", 0.5), text="other")]
    examples = read_corpus([rows, rows]).whole.topics["A"].examples
    assert [example.text for example in examples] == ["same", "other"]


def test_groups_are_in_natural_order_and_a_number_is_its_text():
    values = ["week 10", None, "Week 9", 10, "10", 9.5, " ", -2]
    corpus = read_corpus([[row(("A", 1), When=value) for value in values]], "when")
    sizes = [(value, group.statuses.total()) for value, group in corpus.groups.items()]
    assert sizes == [
        ("-2", 1),
        ("9.5", 1),
        ("10", 2),
        ("Week 9", 1),
        ("week 10", 1),
        ("(empty)", 2),
    ]


def test_a_name_is_one_group_however_its_accents_are_stored():
    corpus = read_corpus([[row(city="Zu\u0308rich"), row(city="Z\u00fcrich")]], "city")
    assert list(corpus.groups) == ["Zürich"]


def test_too_many_groups_are_refused_before_the_rest_is_read():
    batches = iter([[row(n=n) for n in range(MAX_GROUPS + 1)], ["unread"]])
    with pytest.raises(LimitError, match="coarser column"):
        read_corpus(batches, "n")
    assert list(batches) == [["unread"]]


def test_groups_share_their_topics_and_keep_their_own_largest():
    topics = {"big": "AAAAABBBCCD", "small": "EE"}
    rows = [row((name, 1), site=site) for site, names in topics.items() for name in names]
    report = make_report(read_corpus([rows], "site"), "", top=2)
    big, small = report.groups
    assert bars(big) == {"A": 5, "B": 3, "E": 0, "2 other topics": 3}
    assert bars(small) == {"A": 0, "B": 0, "E": 2, "2 other topics": 0}
    assert [bar.name for bar in small.bars if small.leads(bar)] == ["E"]
    assert sum(bar.share for bar in big.bars) == pytest.approx(1)


def test_measures():
    corpus = read_corpus([[row(("A", 0.5), ("B", 0.375)), row(("C", 0.625), ("B", 0.375))]])
    assert bars(make_report(corpus, "").whole) == {"C": 1, "A": 1}
    assert bars(make_report(corpus, "", "score").whole) == {"B": 0.75, "C": 0.625, "A": 0.5}
    assert list(bars(make_report(corpus, "", "paths").whole).items()) == [
        ("B", 6),
        ("C", 5),
        ("A", 4),
    ]


def test_paths_need_results_that_count_them():
    rows = [{"id": "1", "status": "ok", "topics": [{"name": "A", "score": 1}]}]
    with pytest.raises(OptionsError, match="--method paths"):
        make_report(read_corpus([rows]), "", "paths")
