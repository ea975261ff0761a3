"""Titles as MediaWiki spells them."""

import re
import unicodedata

_CATEGORY = re.compile(r"^category ?: ?", re.IGNORECASE)


def category_title(name: str) -> str:
    """A category's name, also when copied from an address or typed with loose accents."""
    spaced = " ".join(name.replace("_", " ").split())
    return _CATEGORY.sub("", unicodedata.normalize("NFC", spaced))
