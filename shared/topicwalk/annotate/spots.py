"""One text's phrases that may name an article, each with all its candidates."""

from topicwalk.annotate.pack import PackAnnotator
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.markup import without_markup
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.keywords import Keywords

# Its start and end, and scores with their articles, the best first.
Spot = tuple[int, int, list[tuple[float, int]]]


class Spotter:
    def __init__(self, pack: Pack) -> None:
        self._annotator = PackAnnotator(pack, Keywords(TopicList([]), pack), Options())

    def spots(self, text: str, least_score: float, unlinked: bool = False) -> list[Spot]:
        """The text's entities of that score or more, and perhaps the phrases that were left."""
        mentions, rivals = self._annotator.with_rivals(without_markup(Strings.from_list([text])))
        starts, ends = rivals.spans.T.tolist()
        scored = list(
            zip(rivals.nodes.weights.tolist(), rivals.nodes.targets.tolist(), strict=True)
        )
        lasts = dict(zip(starts, range(len(starts)), strict=True))
        firsts = dict(zip(reversed(starts), reversed(range(len(starts))), strict=True))

        def candidates(start: int) -> list[tuple[float, int]]:
            return sorted(scored[firsts.pop(start, 0) : lasts.get(start, -1) + 1], reverse=True)

        spots, (links, spans) = [], mentions.articles
        for (start, end), score, article in zip(
            spans.tolist(), links.weights.tolist(), links.targets.tolist(), strict=True
        ):
            if score >= least_score:
                own = candidates(start)
                # A surname may have been settled by the full name.
                is_own = own and own[0][1] == article and abs(own[0][0] - score) < 1e-4
                spots.append((start, end, own if is_own else [(score, article)]))
        if unlinked:
            spots += [(start, ends[lasts[start]], candidates(start)) for start in list(firsts)]
            spots.sort()
        return spots
