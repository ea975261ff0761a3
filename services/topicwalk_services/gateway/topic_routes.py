"""The routes about topics: which there are, how names are read, and files that list them."""

import asyncio
import re
import tempfile
from pathlib import Path
from typing import Any

from aiohttp import web

from topicwalk.errors import InputError, TopicError
from topicwalk.language_codes import READ
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pack.home import list_packs, open_pack
from topicwalk.pipeline import Pipeline
from topicwalk.topics.files import read_topics_file
from topicwalk.topics.interpretations import interpretations
from topicwalk.topics.search import search_categories
from topicwalk.topics.sets import SETS, TAXONOMIES
from topicwalk.topics.thesauri import is_taxonomy
from topicwalk_services.gateway import bodies
from topicwalk_services.gateway.answers import engine_for, options_in
from topicwalk_services.gateway.models import TopicsFileQuery, TopicsQuery
from topicwalk_services.gateway.problems import json_response
from topicwalk_services.gateway.state import GATEWAY
from topicwalk_services.jobs import kinds

_MOST_WITH_NEAREST = 100
_MAX_FILE_BYTES = 16 << 20  # Also once it is unpacked.
_TOO_LARGE = "give so large a taxonomy to `topicwalk classify --topics`"
_ENDINGS = re.compile(r"(?:\.[A-Za-z0-9]{1,8}){0,2}\Z")


async def listing(request: web.Request) -> web.Response:
    query = bodies.query_as(TopicsQuery, request)
    name = query.pack or request.app[GATEWAY].settings.pack
    return json_response(await asyncio.to_thread(_topics, name, query))


def _topics(name: str, query: TopicsQuery) -> dict[str, Any]:
    pack = open_pack(name)
    if query.q is not None:
        return {"pack": name, "matches": search_categories(pack, query.q, query.limit)}
    sets, trees = {s: _names(pack, s) for s in SETS}, [*TAXONOMIES, *["wiki"] * is_taxonomy(pack)]
    listed = {"packs": list_packs(), "sets": sets, "trees": trees}
    return {"pack": name, **listed, "languages": READ * pack.translates}


def _names(pack: Pack, topic_set: str) -> list[str]:
    """The topics of the set that this pack has. Of a tree, the top ones."""
    try:
        pipeline = Pipeline(Options(topics=topic_set), pack)
        if tree := pipeline.tree:
            return tree.names[: tree.width(1)] if pack.has_english or topic_set == "wiki" else []
        return [topic.name for topic in pipeline.topics]
    except TopicError:
        return []


async def interpret(request: web.Request) -> web.Response:
    """It takes the options of a classification."""
    fields = await bodies.json_fields(request, bodies.MAX_OPTIONS_BYTES)
    engine = await engine_for(request, kinds.CLASSIFY, options_in(request, fields))
    return json_response({"topics": await engine.in_thread(_interpreted, engine.runner)})


def _interpreted(pipeline: Pipeline) -> list[Any]:
    topics = pipeline.topics
    shape = pipeline.tree, pipeline.options.depth
    is_short = len(topics) <= _MOST_WITH_NEAREST
    return interpretations(pipeline.pack, pipeline.graph, topics, *shape, nearest=is_short)


async def convert(request: web.Request) -> web.Response:
    """A topics file or taxonomy, as a value for the option `topics`."""
    gateway, query = request.app[GATEWAY], bodies.query_as(TopicsFileQuery, request)
    async with bodies.unless_stalled(request, gateway.settings.hung_after):
        content = await bodies.whole(request, _MAX_FILE_BYTES, _TOO_LARGE)
    given = content, query.filename, query.pack or gateway.settings.pack
    threads = gateway.engines.threads
    return json_response(await asyncio.get_running_loop().run_in_executor(threads, _read, *given))


def _read(content: bytes, name: str, pack: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "topics" + _ENDINGS.findall(name)[0])
        path.write_bytes(content)
        try:
            return {"topics": read_topics_file(path, pack, _MAX_FILE_BYTES)}
        except (TopicError, InputError) as error:
            raise TopicError(str(error).replace(str(path), name)) from None
