"""From the labels of examples to topics."""

from collections import Counter
from dataclasses import replace

from topicwalk.errors import TopicError
from topicwalk.evaluation.labels import distinct_labels, label_key
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pipeline import Pipeline


def with_labels(options: Options, labels: Counter[str]) -> Options:
    """With no topics given, the labels are the topics, each in its commonest spelling."""
    if options.topics is not None or options.topic or not labels:
        return options
    ranked = sorted(labels, key=lambda label: (-labels[label], label))
    return replace(options, topic=distinct_labels(ranked))


def unnamed_among(options: Options, labels: Counter[str], pack: Pack) -> list[str]:
    """The topics whose examples say all: "Other", a code, or what looks like a typo and is none."""
    keys, unnamed = set(map(label_key, labels)), []
    for topic in Pipeline(options, pack).chosen.topics:
        if label_key(topic.name) not in keys:
            continue
        try:
            if topic.other or topic.name.isdigit():
                unnamed.append(topic.name)
            elif topic.is_name_alone() and len(keys) <= 500:
                Pipeline(Options(topic=[topic.name]), pack).topics  # noqa: B018
        except TopicError:
            unnamed.append(topic.name)
    return unnamed
