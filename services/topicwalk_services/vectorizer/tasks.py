"""The last stage of a chunk, which stores its rows."""

from topicwalk.batch import Categorized
from topicwalk.report.totals import total_topics
from topicwalk_services.jobs.work import Work


def vectorize(work: Work, categorized: Categorized) -> None:
    documents = work.documents
    results, unknown = work.engine.vectorize(categorized, documents)
    work.save(results, unknown, total_topics(results, documents.texts.__getitem__))


def predict(work: Work) -> None:
    """The only stage of the kinds `categories` and `types`."""
    documents = work.documents
    work.save(work.engine.run(documents), unknown={}, topics={})
