import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from support.articles import wiki_pack, wiki_tables
from topicwalk.articles import LinkFeatures, logistic
from topicwalk.articles.categories.index import Index
from topicwalk.articles.categories.learners import best_first
from topicwalk.articles.categories.masking import evaluate_masked, mask
from topicwalk.articles.categories.protocol import OURS, PAPER, Protocol
from topicwalk.articles.categories.samples import FOLDS, Sample
from topicwalk.errors import OptionsError


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return wiki_pack(tmp_path_factory.mktemp("wiki"))


def test_logistic_regression_equals_scikit_learn():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300, 4)) * [1, 10, 0.1, 0] + 5
    labels = features[:, 0] + rng.normal(size=300) > 5.5
    standard = (features - features.mean(0))[:, :3] / features.std(0)[:3]
    expected = LogisticRegression(tol=1e-8).fit(standard, labels).predict_proba(standard)[:, 1]
    found = logistic.chances(features, logistic.fit(features, labels))
    assert np.allclose(found, expected, atol=1e-3)


def test_selection_backtracks_past_a_greedy_choice():
    merits = {"a": 0.6, "b": 0.1, "c": 0.1, "bc": 0.9}
    assert best_first("abcd", lambda subset: merits.get("".join(subset), 0.5)) == ["b", "c"]


def test_no_feature_sees_the_categories_of_a_test_article(pack):
    index, links = Index.build(pack, pack.memberships), LinkFeatures(pack.links)
    members = np.array([title.startswith("Bird") for title in pack.articles])
    articles = np.random.default_rng(0).permutation(len(members))[: 2 * FOLDS]
    before = Sample.of(pack, index, links, members, articles)
    members[articles[before.folds == 3]] ^= True
    after = Sample.of(pack, index, links, members, articles)
    assert np.array_equal(after.features[3], before.features[3])
    assert not np.array_equal(after.features[4], before.features[4])


def test_links_tell_a_real_category_and_not_a_random_one(tmp_path):
    tables = wiki_tables(size=30)
    drawn = np.random.default_rng(0).permutation(120)[:40]
    lucky = [(tables["articles"][at][0], "Lucky things") for at in drawn]
    protocol = Protocol(wiki_pack(tmp_path, **tables | {"articles": tables["articles"] + lucky}))
    real, random = protocol.run(protocol.named(["Category:Comets", "lucky things"]), studied=0)
    assert (real.members, real.sample) == (30, 60)
    assert min(real.features[PAPER].f1, real.features[OURS].f1, real.learners["SVM"].f1) > 0.9
    assert max(measures.f1 for measures in random.features.values()) < 0.75


def test_a_maintenance_category_is_not_called_empty(tmp_path):
    tagged = [(f"Bird {n}", "Bird stubs") for n in range(12)]
    protocol = Protocol(wiki_pack(tmp_path, articles=wiki_tables()["articles"] + tagged))
    with pytest.raises(OptionsError, match="maintenance"):
        protocol.named(["Bird stubs"])


def test_choosing_categories(pack):
    protocol = Protocol(pack)
    assert {pack.categories[c] for c in protocol.largest(16)} == {"Operas", "Rivers"}
    with pytest.raises(OptionsError, match="0 members"):
        protocol.named(["Nature"])
    with pytest.raises(OptionsError, match="no category"):
        protocol.named(["Unicorns"])
    deep = Protocol(pack, subcategories=True)
    (result,) = deep.run(deep.named(["Nature"]), studied=0)
    assert (result.members, result.sample) == (46, 32)


def test_masked_articles_are_unknown_to_the_suggester(pack):
    suggester, masked = mask(pack, seed=1)
    assert set(suggester.titles(categorized=False)) == {"Stray", *pack.articles.take(masked)}
    result = evaluate_masked(pack, seed=1)
    assert result.scored == len(masked) == sum(band.articles for band in result.calibration) == 12
    assert result.first > 0.8
