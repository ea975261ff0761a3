import pickle
import random

import msgspec
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.errors import InputError, OptionsError, TopicError
from topicwalk.learning import svm
from topicwalk.learning.features import Features
from topicwalk.learning.learner import Learner
from topicwalk.learning.sample import Sample
from topicwalk.model_files import TOPIC_MODELS
from topicwalk.options import Options
from topicwalk.pipeline import Pipeline
from topicwalk.topics.learned import LearnedModel

TOPICS = ["Law", "Music", "Sports"]


@pytest.fixture(scope="module")
def texts(corpus):
    return [text for text, _ in corpus]


@pytest.fixture(scope="module")
def learned(texts):
    return Classifier(TOPICS, top=0, explain=True).learn(texts)


def test_unlabelled_texts_teach_words_that_the_pack_lacks(learned):
    jargon = ["docketron", "a Zorbophone", "kickatron!"]
    assert Classifier(TOPICS).predict(jargon).tolist() == [None] * 3
    assert learned.predict([*jargon, "", "qwzx"]).tolist() == [*TOPICS, None, None]
    (evidence,) = learned.classify("tunifex").topics[0].evidence
    assert (evidence.text, evidence.source, evidence.path) == ("tunifex", "learned", ("Music",))
    music = learned.report.topics[1]
    assert {"zorbophone", "tunifex"} <= set(music.words)
    assert music.share == pytest.approx(1 / 3, abs=0.02)


def test_shares_add_up_and_no_row_depends_on_its_batch(learned, texts):
    for text, result in zip(texts[:40], learned.pipe(texts[:40]), strict=True):
        assert learned.classify(text).topics == result.topics
        assert sum(topic.score for topic in result.topics) == pytest.approx(1, abs=1e-5)
        for topic in result.topics:
            assert sum(item.share for item in topic.evidence) == pytest.approx(
                topic.score, abs=2e-6
            )


def test_a_stored_model_scores_as_it_was_trained(corpus):
    learner = Learner(Options(topic=TOPICS))
    for number, (text, label) in enumerate(corpus):
        learner.add(str(number), text, label if number < 30 else None)
    material, (model, _, findings) = learner.material(), learner.learn()
    trained = findings._trained
    logits = trained.trust * material.features.strengths + trained.linear.of(material.features)
    chances = np.exp(trained.sharpness * (logits - logits.max(axis=1, keepdims=True)))
    scores = Classifier(model=model).transform([row.text for row in material.rows])
    assert scores == pytest.approx(chances / chances.sum(axis=1, keepdims=True), abs=0.02)


def test_the_same_texts_give_the_same_model_in_any_order(learned, texts, tmp_path):
    again = Classifier(TOPICS).learn(texts[::-1] + texts[:50])
    content = learned.save(tmp_path / "one.topics").read_bytes()
    assert content == again.save(tmp_path / "two.topics").read_bytes()
    assert b"zorbophone" not in content
    for copy in (
        Classifier(model=tmp_path / "one.topics"),
        clone(learned),
        pickle.loads(pickle.dumps(learned)),
    ):
        assert np.array_equal(copy.transform(texts), learned.transform(texts))


def test_unlabelled_texts_leave_relevance_as_it_was(learned):
    texts = ["the judge gave a verdict", "Simmer the onions in butter"]
    before, after = Classifier(TOPICS).relevance(texts), learned.relevance(texts)
    assert after.max(axis=1) == pytest.approx(before.max(axis=1))


def test_a_corpus_of_one_topic_leaves_the_others_findable(corpus):
    one = Classifier(TOPICS).learn([text for text, topic in corpus if topic == "Music"])
    assert one.report.skew > 0.5
    texts = ["The court heard the lawsuit", "a new album", "The striker scored in the league"]
    assert one.predict(texts).tolist() == TOPICS


@pytest.mark.parametrize(
    "shape",
    [
        list,
        lambda rows: pd.DataFrame(rows, columns=["text", "label"]),
        lambda rows: pl.DataFrame(rows, schema=["text", "label"], orient="row"),
        lambda rows: [{"text": text, "label": label} for text, label in rows],
        lambda rows: {
            name: [text for text, label in rows if label == name] for name in ("1", "2", "Other")
        },
    ],
)
def test_with_examples_alone_their_labels_are_the_topics(corpus, shape):
    codes = dict(zip(TOPICS, ["1", "2", "Other"], strict=True))
    model = Classifier().learn(
        examples=shape([(text, codes[topic]) for text, topic in corpus[:60]])
    )
    assert model.topic_names == ["1", "2", "Other"]
    assert (
        model.predict(["the jury", "tunifex", "a penalty for the team"]).tolist()
        == model.topic_names
    )
    assert model.report.accuracy > 0.9
    assert model.relevance(["judge docketron", "Simmer the onions"]).max(
        axis=1
    ).round().tolist() == [1, 0]


def test_spellings_of_a_label_are_one_topic():
    examples = [("a court", "Law"), ("a judge", "law."), ("a jury", "Law"), ("a song", "Music")]
    assert Classifier().learn(examples=examples).topic_names == ["Law", "Music"]


def test_one_example_is_enough_and_other_topics_need_none():
    model = Classifier([*TOPICS, "Queue 7"]).learn(
        examples=[("the quuxinator is jammed", "queue 7")]
    )
    texts = ["my quuxinator", "the judge is late", "the guitar is old"]
    assert model.predict(texts).tolist() == ["Queue 7", "Law", "Music"]


def test_examples_may_have_several_labels(corpus):
    both = [
        (f"{a} {b}", "Law; Music")
        for (a, _), (b, _) in zip(corpus[:60:3], corpus[1:60:3], strict=True)
    ]
    model = Classifier(TOPICS).learn(examples=[*corpus[100:200], *both])
    assert (model.relevance(["lexiqor judge tunifex album"])[0] > 0.5).tolist() == [
        True,
        True,
        False,
    ]


def test_a_wrong_label_is_pointed_out(corpus):
    examples = [("guitar concert zorbophone", "Law"), *corpus[:90]]
    doubt = Classifier(TOPICS).learn(examples=examples).report.doubts[0]
    assert (doubt.id, doubt.labels, doubt.predicted) == ("1", ["Law"], "Music")


def test_other_still_takes_what_fits_nothing(texts):
    model = Classifier([*TOPICS, "Other"]).learn(texts)
    assert model.predict(["Simmer the onions in butter", "guitar album"]).tolist() == [
        "Other",
        "Music",
    ]


def test_examples_in_a_topics_file_count_and_are_not_stored():
    topics = {
        "A": {"examples": ["My quuxinator leaks water"]},
        "B": {"examples": "Refund my payment"},
    }
    assert Classifier(topics).predict(["a dripping pipe", "money back"]).tolist() == ["A", "B"]
    model = Classifier(topics).learn()
    assert model.predict(["quuxinator", "money back"]).tolist() == ["A", "B"]
    assert b"leaks" not in model._pipeline.model.to_bytes()


def test_a_pack_without_vectors_learns_too(tmp_path):
    pack = make_pack(tmp_path, language="de", categories=[("Recht", "Top"), ("Musik", "Top")])
    examples = [("Das Gericht urteilt", "Recht"), ("Die Geige klingt", "Musik")]
    model = Classifier("wiki", pack=pack.name).learn(examples=examples)._pipeline.model
    assert Classifier(model=model).predict(["eine Geige", "vor Gericht"]).tolist() == [
        "Musik",
        "Recht",
    ]


def test_refusals(learned, tmp_path):
    with pytest.raises(InputError, match="nothing to learn from"):
        Classifier(TOPICS).learn(["", None])
    with pytest.raises(TopicError, match=r"'Musik'.*is it 'Music'"):
        Classifier(TOPICS).learn(examples=[("a song", "Musik")])
    with pytest.raises(InputError, match="not a pair"):
        Classifier(TOPICS).learn(examples=["a song"])
    with pytest.raises(OptionsError, match="brings its own topics"):
        Classifier(TOPICS, model=learned._pipeline.model)
    with pytest.raises(OptionsError, match="not a model"):
        learned.learn(["more"])
    pack = make_pack(tmp_path, categories=[(name, "Top") for name in TOPICS])
    with pytest.raises(OptionsError, match="other topics or word vectors"):
        Classifier(pack=pack.name, model=learned._pipeline.model)


@pytest.mark.parametrize(
    "field", ["weights", "scales", "directions", "biases", "names", "examples"]
)
def test_a_model_whose_tables_do_not_fit_is_refused(learned, field):
    fields = msgspec.structs.asdict(learned._pipeline.model)
    with pytest.raises(InputError, match="damaged"):
        LearnedModel.from_bytes(TOPIC_MODELS.encode(fields | {field: fields[field][1:]}))


def test_a_model_works_as_the_options_name_it(learned):
    learned.save("mine")
    assert [topic.name for topic in Pipeline(Options(model="mine")).topics] == TOPICS


@pytest.mark.parametrize("seed", range(3))
def test_the_sample_is_the_lowest_priorities_in_any_order(seed):
    texts = [f"text {number}" for number in range(500)]
    sample = Sample(seed, 40, 10**6, numbers=True)
    for text in random.Random(seed).sample(texts * 2, 1000):
        sample.add("", text)
    expected = sorted(texts, key=sample.key_of, reverse=True)[:40]
    assert [row.text for row in sample.rows().values()] == expected


def test_a_rare_label_survives_sampling():
    sample = Sample(0, 100, 10**6, numbers=True)
    for number in range(5000):
        sample.add("", f"text {number}", ["rare" if number % 1000 == 999 else "usual"])
    labels = [row.labels for row in sample.rows().values()]
    assert (len(labels), labels.count({"rare"})) == (100, 5)


@pytest.mark.parametrize("seed", range(3))
def test_the_svm_reaches_the_least_of_its_loss(seed, monkeypatch):
    from scipy.optimize import minimize

    monkeypatch.setattr(svm, "_EPOCHS", 200)
    rng = np.random.default_rng(seed)
    counts = sparse.random_array((30, 12), density=0.3, rng=rng, format="csr", dtype=np.float32)
    features = Features(counts, rng.normal(size=(30, 4)).astype("f4"), *np.zeros((2, 30, 1)))
    labels, machine = (rng.random((30, 1)) < 0.4).astype("f4"), svm.Machine(features, seed)
    words = counts.toarray() * machine._word_scales / features.sizes()[:, None]
    table = np.hstack([words, (features.vectors - machine._centre) * svm.VECTORS_LENGTH])

    def loss(weights):
        misses = np.where(labels[:, 0] > 0, 1 - table @ weights, table @ weights).clip(0)
        return misses @ misses + svm.REGULARIZATION * weights @ weights

    expected = table @ minimize(loss, np.zeros(16)).x
    assert machine.fit(features, labels, 0 * labels).of(features)[:, 0] == pytest.approx(
        expected, abs=1e-3
    )
