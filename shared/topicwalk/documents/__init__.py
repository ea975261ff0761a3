"""The one reader of documents, for the command line, Python and uploads.

inputs ─▶ archives, compression ─▶ formats ─▶ records ─▶ fields ─▶ batches
"""

from topicwalk.documents.batches import Checkpoint, read_batches, read_documents
from topicwalk.documents.columns import find_column
from topicwalk.documents.inputs import Source, list_sources, wanted
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.reader import read_records
from topicwalk.documents.records import Records

__all__ = [
    "Checkpoint",
    "ReadOptions",
    "Records",
    "Source",
    "find_column",
    "list_sources",
    "read_batches",
    "read_documents",
    "read_records",
    "wanted",
]
