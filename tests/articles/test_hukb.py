"""A fixture for each of the six rule lists, and the paper's scoring worked by hand."""

import pytest

from support.packs import make_pack
from topicwalk.articles import TypeModel
from topicwalk.articles.types.hukb import Hukb
from topicwalk.articles.types.langlinks import carry
from topicwalk.articles.types.rules import Rule
from topicwalk.errors import InputError, OptionsError


def pages(count, type_, *categories):
    return [{"categories": list(categories), "types": type_.split()}] * count


def train(rows, **options):
    return TypeModel.train(rows, "hukb", **options)


def rules(model, list_):
    return {(r.pattern, r.type): r.precision for r in model.hukb.rules if r.list == list_}


def answer(model, *categories):
    return model.predict([list(categories)])[0].types[0].name


def test_original_needs_precision_and_support():
    rows = (
        pages(17, "city", "Exact")
        + pages(3, "lake", "Exact")
        + pages(16, "city", "Vague")
        + pages(4, "lake", "Vague")
        + pages(4, "city", "Few")  # Under 5, and under a fifth of the cities.
        + pages(2, "lake", "Tarns")  # A fifth of the 9 lakes.
        + pages(9, "city lake", "Ambiguous")
    )
    assert rules(train(rows), "original") == {("Exact", "city"): 0.85, ("Tarns", "lake"): 1}
    assert rules(train(rows, min_precision=0.8), "original")["Vague", "city"] == 0.8


def test_generalized_pools_three_related_types():
    def mixed(category, counts):
        return [row for type_, count in counts.items() for row in pages(count, type_, category)]

    model = train(
        mixed("Signed", {"1.1": 10, "1.4.2": 6, "1.7": 2, "1.8": 1, "2.1": 1})
        + mixed("Unrelated", {"1.1": 10, "2.1": 10})
        + mixed("Scattered", {"1.1": 5, "1.2": 5, "1.3": 5, "1.5": 5})
        + mixed("Flat", {"singer": 10, "band": 10})
    )
    expected = {("Signed", "1.1"): 0.5, ("Signed", "1.4.2"): 0.3, ("Signed", "1.7"): 0.1}
    assert rules(model, "generalized") == expected
    assert answer(model, "Signed") == "1.1"


def test_expanded_reaches_siblings_and_then_goes_up(tmp_path):
    edges = [(f"Cities in {place}", "Cities in Japan") for place in ("Aomori", "Aichi", "Nara")]
    edges += [("Mayors", "Cities in Japan")]
    edges += [(f"Cities in {place}", "Cities by country") for place in ("Japan", "Peru")]
    edges += [(name, "Tohoku") for name in ("Cities in Aomori", "Cities in Iwate", "Apples")]
    edges += [("Cities by country", "Root"), ("Tohoku", "Root"), ("Root", "Cities in Peru")]
    pack = make_pack(tmp_path, root="Root", categories=edges)
    rows = pages(9, "city", "Cities in Aomori") + pages(1, "lake", "Cities in Aichi")
    model = train(rows + pages(20, "lake", "Lakes"), pack=pack, run=3)
    reached = ("Aichi", "Nara", "Japan", "Peru")  # Only two of Tohoku's three are named alike.
    assert rules(model, "expanded") == {(f"Cities in {place}", "city"): 0.9 for place in reached}
    assert model.hukb.matches("Cities in Peru")[0].via == "'cities in …' under Cities by country"


def test_bigrams_normalize_numbers_and_must_agree():
    model = train(
        [row for year in range(1990, 1995) for row in pages(1, "person", f"{year} births")]
        + pages(5, "album", "1990s debut", "Made slowly")
    )
    assert rules(model, "bigram") == {
        ("<num> births", "person"): 1,
        ("<num>s debut", "album"): 1,
        ("made slowly", "album"): 1,
        **{(edge, "person"): 1 for edge in ("<start> <num>", "births <end>")},
        **{(f"<start> {word}", "album"): 1 for word in ("<num>s", "made")},
        **{(f"{word} <end>", "album"): 1 for word in ("debut", "slowly")},
    }
    assert [rule.list for rule in model.hukb.matches("2001 births here")] == ["bigram"]
    assert model.hukb.matches("2001 births made slowly here") == []


def test_bigrams_of_japanese_are_characters():
    model = train(
        pages(5, "city", "青森県の都市") + pages(5, "river", "青森県の河川"), language="ja"
    )
    assert ("都 市", "city") in rules(model, "bigram")
    assert answer(model, "ペルーの都市") == "city"


def test_set_is_the_head_of_an_english_name():
    names = ["Rivers of Peru", "Rivers in Chile", "Tidal rivers", "Rivers (geography)"]
    rows = [row for name in names for row in pages(2, "river", name)]
    model = train(rows + pages(5, "city", "Ports on rivers"), run=3)
    assert rules(model, "set")["rivers", "river"] == 1
    assert answer(model, "Underground rivers of Mars") == "river"
    assert not rules(model, "substring")


def test_substring_is_the_first_or_last_word_in_other_languages():
    rows = [row for n in "ABCDE" for row in pages(1, "city", f"Ort {n}", f"{n} Stadt")]
    model = train(rows + pages(5, "lake", "See"), language="de")
    assert {("ort …", "city"), ("… stadt", "city")} <= rules(model, "substring").keys()
    assert answer(model, "Ort in Bayern") == answer(model, "Kreisfreie Stadt") == "city"
    assert not rules(model, "set")


def test_language_links_carry_rules_and_the_runs_drop_lists(tmp_path):
    japanese = train(pages(9, "city", "都市") + pages(1, "lake", "都市"), language="ja")
    table = tmp_path / "langlinks.tsv"
    table.write_text(
        "category\tlanguage\ttitle\nStädte\tja\tCategory:都市\nSeen\tfr\t都市\n", "utf-8"
    )
    rows, carried = pages(5, "lake", "Tiefer See"), carry(japanese, table)
    runs = {run: train(rows, language="de", run=run, carried=carried) for run in (1, 2, 3)}
    assert rules(runs[1], "langlinks") == {("Städte", "city"): 0.9}
    assert [answer(model, "Städte") for model in runs.values()] == ["city", "0", "city"]
    assert [bool(rules(model, "bigram")) for model in runs.values()] == [True, True, False]
    with pytest.raises(InputError, match="no category has a link to 'en'"):
        carry(train(rows), table)


def test_a_pack_carries_rules_from_english(tmp_path):
    links = [("Städte", "en", "Category:Cities in Peru")]
    pack = make_pack(tmp_path, language="de", categories=[("Städte", "Alles")], langlinks=links)
    carried = carry(train(pages(5, "city", "Cities in Japan")), pack)
    assert [(rule.pattern, rule.type) for rule in carried] == [("Städte", "city")]


def test_scoring_follows_the_paper():
    hukb = Hukb(
        [
            Rule("original", "Sure", "a", 0.99, 5),  # unique: 3 * 0.99
            Rule("original", "x y", "b", 0.9, 5),  # one of three lists: 0.9 / 3
            Rule("bigram", "x y", "c", 1.0, 5),  # never unique: 1 / 3
            Rule("substring", "x …", "d", 1.0, 5),  # discounted: 0.25 / 3
        ],
        uniqueratio=3,
        subratio=0.25,
    )
    votes = {"a": 2.97, "c": 1 / 3, "b": 0.3, "d": 0.25 / 3}
    (types,) = hukb.rank([["x y", "Sure"]], top=9, explain=True)
    assert [type_.name for type_ in types] == list(votes)
    shares = [vote / sum(votes.values()) for vote in votes.values()]
    assert [type_.score for type_ in types] == pytest.approx(shares, abs=1e-4)
    assert types[0].categories == ["Sure"]


def test_no_match_is_a_concept():
    (row,) = train(pages(5, "city", "Cities")).predict([["Unheard"]])
    assert (row.status, row.types[0].name) == ("no_evidence", "0")


def test_runs_belong_to_hukb():
    with pytest.raises(OptionsError, match="belong to the method 'hukb'"):
        TypeModel.train(pages(5, "city", "Cities"), run=2)
