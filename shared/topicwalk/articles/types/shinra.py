"""Submissions to the SHINRA shared task."""

from typing import Any

from topicwalk.articles.answers import Type, Typed
from topicwalk.articles.types.hukb import CONCEPT
from topicwalk.errors import InputError


def submission(row: Typed) -> dict[str, Any]:
    """A line of a submission. Every page needs an answer, so one without evidence is a Concept."""
    if row.error:
        raise InputError(f"page {row.id} cannot be submitted: {row.error}")
    if not (row.id.isdecimal() and len(row.id) < 19):
        raise InputError(f"a submission needs page ids that are numbers, not {row.id[:60]!r}")
    types = row.types or [Type(CONCEPT, 0.0)]
    return {"pageid": int(row.id), "ENEs": [{"ENE_id": t.name, "score": t.score} for t in types]}
