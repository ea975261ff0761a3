"""The first stage of a chunk."""

from topicwalk.batch import Mentions
from topicwalk_services.jobs.work import Work


def annotate(work: Work) -> Mentions:
    documents = work.documents
    return work.engine.annotate(documents)
