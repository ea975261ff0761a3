"""Which topics a set of options asks for."""

import re
from typing import Any

from topicwalk.errors import TopicError
from topicwalk.options import MAX_TOPICS, Options
from topicwalk.pack import Pack
from topicwalk.topics.definitions import Definition, Members, TopicList, parse_topics
from topicwalk.topics.glosses import add_glosses
from topicwalk.topics.resolve import named_categories
from topicwalk.topics.sets import DEFAULT, SETS, TAXONOMIES, THESIS
from topicwalk.topics.taxonomies import taxonomy
from topicwalk.topics.thesauri import is_taxonomy, name_the_unreachable, pack_tree

_FEWEST_DEFAULT_TOPICS = 5
_OTHER = re.compile(
    r"(?:\W*(?:(?:all )?others?|misc(?:ellaneous)?|general|various|none(?: of (?:the above|these))?"
    r"|n/a|unknown|uncategori[sz]ed|unclassified|(?:any|every|some)thing else|off.?topic"
    r"|sonstiges?|anderes?|autres?|divers|otr[oa]s?|outr[oa]s?|altr[oi]|varie|overige?|övrigt|inne"
    r"|diğer|lainnya|прочее|другое|разное|其他|其它|その他|기타|أخرى|अन्य"
    r"|out.of.scope)(?: topics?)?\b)+\W*",
    re.IGNORECASE,
)


def chosen_topics(options: Options, pack: Pack) -> TopicList:
    topics = options.topics
    if topics is None and not options.topic:
        topics = "default" if _has_default_topics(pack) and not is_taxonomy(pack) else "wiki"
    weighted = options.method == "weighted"
    deep = options.depth not in (None, 1)
    if topics == "wiki" and weighted and not options.topic and (deep or is_taxonomy(pack)):
        chosen = pack_tree(pack, options.depth)
    else:
        content = built_in(topics, pack) if isinstance(topics, str) else topics
        chosen = parse_topics(content, list(options.topic))
        if topics == "wiki" and weighted and not pack.vectors.dimensions:
            name_the_unreachable(chosen.topics, pack)
    if not chosen.topics:
        raise TopicError("the list of topics is empty")
    if pack.translates and not (pack.is_english and isinstance(topics, str) and not options.topic):
        add_glosses(chosen.topics, pack)
    branches = {at for own in chosen.tree.parents for at in own} if chosen.tree else set()
    for at, topic in enumerate(chosen.topics):
        if (
            topic.other is None
            and at not in branches
            and any(_OTHER.fullmatch(n.replace("_", " ")) for n in (topic.name, topic.english_name))
        ):
            topic.other = not (topic.include.entries() or topic.examples) and not pack.graph.find(
                topic.name
            )
    return chosen


def built_in(name: str, pack: Pack) -> list[Any]:
    if name in TAXONOMIES:
        return taxonomy(name)
    if name == "wiki":
        titles = sorted(pack.categories[child] for child in pack.children.row(pack.root))
        if not 0 < len(titles) <= MAX_TOPICS:
            raise TopicError(
                f"the root {pack.manifest.root!r} of the pack {pack.name!r} has {len(titles):,} "
                f"subcategories, and a set takes 1 to {MAX_TOPICS:,} topics: name topics with "
                "--topic, or build the pack with another --root"
            )
        table = {title: [title] for title in titles}
    elif name in SETS:
        table = DEFAULT if name == "default" else THESIS
    else:
        raise TopicError(f"no topic set {name!r}: choose from {', '.join(SETS)}, or give a list")
    return [
        Definition(topic, Members(list(names)), optional=True) for topic, names in table.items()
    ]


def _has_default_topics(pack: Pack) -> bool:
    """A thesaurus, or a wiki without language links, is better served by its own top level."""
    found = 0
    for names in DEFAULT.values():
        categories = [found for name in names for found in named_categories(pack, pack.graph, name)]
        found += not all(map(pack.graph.is_inherited, categories))
        if found == _FEWEST_DEFAULT_TOPICS:
            return True
    return False
