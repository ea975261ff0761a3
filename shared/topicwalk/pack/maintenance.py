"""Telling by its name that a category is about the upkeep of a wiki, and not about the world."""

import numpy as np

from topicwalk.strings import Strings

_PAGES = "(?:[Aa]rticles|[Pp]ages|[Cc]ategories|[Rr]edirects|[Tt]emplates)"
_PATTERNS = (
    r"(?:^S|\bs)tubs$|\b[Ss]tub (?:categories|articles|templates)",
    r"requiring diffusion|[Dd]isambiguation pages|[Ss]et index articles",
    rf"^(?:All )?{_PAGES} (?:with|without|needing|lacking|containing|requiring|using|to|that"
    r"|which|for|missing|created|including|incorporating|in need|from|by quality|by importance)\b",
    rf"\b{_PAGES} (?:needing|lacking|requiring|missing)\b",
    r"^(?:Container|Hidden|Tracking|Maintenance|Eponymous|Parent|Overpopulated|Underpopulated"
    r"|Uncategorized|Commons) (?:categories|category|pages|articles)",
    r"^(?:Main topic|Good|Very good|Featured|Protected) (?:articles|pages|lists)$",
    r"^(?:CatAutoTOC|Navseasoncats|Category series navigation|Template |CS1|Webarchive|WikiProject"
    r"|Use \w+ (?:dates|English)|Short description|Coordinates (?:not )?on Wikidata)",
    rf"^(?:All )?Wikipedia (?:{_PAGES}|administration|maintenance|cleanup|backlog)",
    r"(?:from|on|in|as) Wikidata$|-Class .*articles$|-importance .*articles$",
    r"^(?:Year|Date|Place) of (?:birth|death) (?:missing|unknown)",
    # Other languages.
    r"^(?:Wikip[eé]di[ae]|Википедия|Вікіпедія|위키백과|ويكيبيديا):",
    r"(?i:\bébauche|\babbozz[io]\b|\besbozos?\b|\besboços?\b|\bzalążki\b|^stub\b|\bbeginnetje)",
    r"Незавершённые статьи|スタブ|小作品|토막글|บทความ.*ที่ยังไม่สมบูรณ์",
)


def maintenance_names(names: Strings) -> np.ndarray:
    return names.matching("|".join(_PATTERNS))
