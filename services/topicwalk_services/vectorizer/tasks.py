"""The last stage of a chunk, which stores its rows."""

from topicwalk.batch import Categorized
from topicwalk.report.totals import total_topics
from topicwalk_services.jobs.tally import Tally, sample_of
from topicwalk_services.jobs.work import Work


def vectorize(work: Work, categorized: Categorized) -> None:
    documents = work.documents
    results, unknown = work.engine.vectorize(categorized, documents)
    topics = total_topics(results, documents.texts.__getitem__)
    sample = sample_of(results, documents.texts)
    work.save(results, Tally(unknown=unknown, topics=topics, sample=sample))


def predict(work: Work) -> None:
    """The only stage of the kinds `categories` and `types`."""
    documents = work.documents
    work.save(work.engine.run(documents), Tally())
