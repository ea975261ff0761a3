"""The languages that topicwalk reads or can tell, by their ISO 639 codes."""

import re

from topicwalk.errors import OptionsError

ENGLISH = "en"
# Each has a glossary. `sh` is Bosnian, Croatian and Serbian, which their words do not tell apart.
TRANSLATED = (
    "ar", "bg", "bn", "ca", "cs", "da", "de", "el", "es", "fa", "fi", "fil", "fr", "he", "hi", "hu",
    "id", "is", "it", "ja", "ko", "lt", "lv", "mk", "ms", "nb", "nl", "pl", "pt", "ro", "ru", "sh",
    "sk", "sl", "sv", "ta", "tr", "uk", "ur", "vi", "zh",
)  # fmt: skip
READ = (ENGLISH, *TRANSLATED)
# These are only told: the first by their commonest words, and the others by their scripts.
MARKED = (
    "af", "az", "be", "cy", "eo", "et", "eu", "ga", "gl", "ha", "kk", "la", "mn", "mr", "mt", "ne",
    "ps", "so", "sq", "sw", "uz",
)  # fmt: skip
SCRIPTS = {
    "am": "\u1200-\u137f", "bo": "\u0f00-\u0fff", "dv": "\u0780-\u07bf", "gu": "\u0a80-\u0aff",
    "hy": "\u0531-\u058f", "ka": "\u10a0-\u10ff", "km": "\u1780-\u17ff", "kn": "\u0c80-\u0cff",
    "lo": "\u0e80-\u0eff", "ml": "\u0d00-\u0d7f", "my": "\u1000-\u109f", "or": "\u0b00-\u0b7f",
    "pa": "\u0a00-\u0a7f", "si": "\u0d80-\u0dff", "te": "\u0c00-\u0c7f", "th": "\u0e00-\u0e7f",
}  # fmt: skip

# In arrays, a language is its place here. The profiles' file depends on this order.
CODES = (None, *READ, *MARKED, *SCRIPTS)
UNTOLD, IN_ENGLISH = 0, 1

_ALIASES = {
    "simple": "en", "no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil", "iw": "he",
}  # fmt: skip


def known_code(tag: str) -> str | None:
    """The code among `READ` for a tag such as "DE", "pt-BR" or "hr"."""
    code = re.split("[-_]", tag.strip().lower())[0]
    code = _ALIASES.get(code, code)
    return code if code in READ else None


def checked_code(tag: object) -> str:
    if isinstance(tag, str) and (code := known_code(tag)):
        return code
    raise OptionsError(
        f"language must be one of {', '.join(sorted(READ))}, not {tag!r}. "
        "Leave it out to have each text's language told"
    )
