"""The second stage of a chunk. It needs no document, only the annotator's arrays."""

from topicwalk.batch import Categorized, Mentions
from topicwalk_services.jobs.work import Work


def extract(work: Work, mentions: Mentions) -> Categorized:
    return work.engine.extract(mentions)
