"""Chooses the English words and phrases that the starter knows."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from string import ascii_lowercase

from wordfreq import get_frequency_dict, zipf_frequency

from recipe.sources import Article
from recipe.wordnet import WordNet
from topicwalk.text.function_words import ENGLISH

# Zipf frequencies: 3 is once in a million words, 6 once in a thousand.
ANY_WORD = 2.6
TITLE_WORD = 2.0
DICTIONARY_WORD = 1.3
PHRASE_WORD = 2.7
SHORT_WORD = 4.0
SEEN_IN_TAGGED_TEXT = 3
MOSTLY_FOREIGN = 50
REDIRECTS_OF_A_KNOWN_NAME = 5
OTHER_LANGUAGES = ("fr", "de", "es", "it", "pt", "nl", "sv", "pl", "tr", "id")
WORD = re.compile(r"[^\W\d_]+")
PLAIN_PHRASE = re.compile(r"[a-z]+(?:[ -][a-z]+){1,2}")

# Common enough on English pages to pass for words.
PLACEHOLDERS = {"lorem", "ipsum", "dolor", "amet", "asdf", "blah", "xxx", "xyz", "foo"}
CONTRACTIONS = [
    f"{verb}n't"
    for verb in "ai are ca could did do does had has have is must should was were wo would".split()  # noqa: SIM905
]
FUNCTION_WORDS = frozenset([*ENGLISH, *CONTRACTIONS, *ascii_lowercase])


@cache
def zipf(phrase: str) -> float:
    return float(zipf_frequency(phrase, "en"))


def foreignness(word: str) -> float:
    """How many times more common the word is in some other language than in English."""
    english = get_frequency_dict("en").get(word, 1e-8)
    abroad = max(get_frequency_dict(code, "small").get(word, 0) for code in OTHER_LANGUAGES)
    return float(abroad / english)


def single_words(wordnet: WordNet, titles: set[str]) -> list[str]:
    """Common words, and rarer ones that WordNet or Wikipedia vouches for. Commonest first."""
    forms = {form for lemma in wordnet.senses for form in wordnet.inflections(lemma)}

    def is_english(word: str) -> bool:
        if len(word) <= 2:
            return zipf(word) >= SHORT_WORD and foreignness(word) < MOSTLY_FOREIGN
        if sum(wordnet.senses.get(word, {}).values()) >= SEEN_IN_TAGGED_TEXT:
            return True
        if word in wordnet.senses:
            floor = DICTIONARY_WORD
        else:
            floor = TITLE_WORD if word in forms or (word in titles and len(word) > 4) else ANY_WORD
        return zipf(word) >= floor and foreignness(word) < MOSTLY_FOREIGN

    candidates = (w for w in get_frequency_dict("en") if w.isascii() and w.isalpha())
    return [word for word in candidates if is_english(word) and word not in PLACEHOLDERS]


def set_phrases(
    wordnet: WordNet, articles: list[Article], titles: set[str], redirects: dict[str, str]
) -> list[str]:
    """Phrases that mean more than their words: WordNet's nouns and Wikipedia's known titles."""
    nouns = {lemma for lemma, senses in wordnet.senses.items() if any(k[0] == "n" for k in senses)}
    texts = [a.lead for a in articles] + [s.definition for s in wordnet.synsets.values()]
    in_use = {phrase for phrase, count in count_phrases(texts).items() if count >= 2} & titles
    names = Counter(redirects.values())
    known = {title for title, count in names.items() if count >= REDIRECTS_OF_A_KNOWN_NAME}
    listed = {noun for noun in nouns if noun in titles}
    return sorted(filter(_is_plain_phrase, listed | in_use | known))


def count_phrases(texts: Iterable[str]) -> Counter[str]:
    """In how many of the texts each run of two or three words occurs."""
    counts: Counter[str] = Counter()
    for text in texts:
        words = re.findall(r"\w+|[^\w\s-]", text.lower())
        counts.update({" ".join(words[i : i + n]) for n in (2, 3) for i in range(len(words) - 1)})
    return counts


def _is_plain_phrase(phrase: str) -> bool:
    if not PLAIN_PHRASE.fullmatch(phrase):
        return False
    words = WORD.findall(phrase)
    at_edge = {words[0], words[-1]}
    return not at_edge & FUNCTION_WORDS and min(map(zipf, words)) >= PHRASE_WORD
