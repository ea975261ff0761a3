"""The graph's terms that are titles in DBpedia: concepts that the sample links too seldom."""

from collections import defaultdict
from typing import NamedTuple

from recipe.names.catalogue import Catalogue
from recipe.taxonomy import Category
from recipe.vocabulary import zipf

COMMONEST_NEW = 3.5  # A commoner word's page is too often only a list of meanings.
COMMONEST_KNOWN = 4.9
MOST_CATEGORIES = 3


class Term(NamedTuple):
    phrase: str
    title: str
    categories: list[str]


def titled_terms(
    categories: list[Category], catalogue: Catalogue, titles: set[str], redirects: dict[str, str]
) -> list[Term]:
    """DBpedia's `titles` and `redirects` are in lower case."""
    listed = defaultdict(list)
    for category in categories:
        for term in category.terms:
            listed[term].append(category.name)
    known = {old.lower(): new for old, new in catalogue.redirects.items()}
    known |= {title.lower(): title for title in catalogue.titles}
    terms = []
    for term, own in listed.items():
        key, frequency = term.lower(), zipf(term) if " " not in term else 0
        title = known.get(key) or known.get(redirects.get(key, ""))
        if len(own) > MOST_CATEGORIES or frequency > (COMMONEST_KNOWN if title else COMMONEST_NEW):
            continue
        if title or (key in titles and key not in redirects and not term.isupper()):
            terms.append(Term(term, title or term[0].upper() + term[1:], own))
    return terms
