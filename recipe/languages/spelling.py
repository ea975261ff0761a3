"""Where texts spell a language otherwise than its list of words does."""

import unicodedata

_SERBIAN = dict(
    zip(
        "абвгдђежзијклљмнњопрстћуфхцчџш",
        "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split(),  # noqa: SIM905
        strict=True,
    )
)
_VOWEL_MARKS = [
    chr(code) for code in range(0x591, 0x700) if unicodedata.category(chr(code)) == "Mn"
]
_TATWEEL = "\u0640"


def folds_of(language: str) -> list[str]:
    """Each is a character, followed by what it is read as."""
    if language == "zh":
        return [old + new for old, new in simplified().items()]
    if language == "sh":
        return [form + new for old, new in _SERBIAN.items() for form in (old, old.upper())]
    if language == "ro":
        return ["şș", "Şș", "ţț", "Ţț"]
    if language in ("fa", "ur"):  # They are often typed with Arabic's forms of two letters.
        return [*_VOWEL_MARKS, _TATWEEL, "\u064a\u06cc", "\u0643\u06a9"]
    return [*_VOWEL_MARKS, _TATWEEL] if language in ("ar", "he") else []


def simplified() -> dict[str, str]:
    """Traditional Chinese characters, by the table that `wordfreq` counted with."""
    import gzip

    import msgspec
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return {chr(old): new for old, new in msgspec.msgpack.decode(file.read()).items()}


def in_cyrillic(word: str) -> str:
    """A Serbian word in its other alphabet."""
    for letter, latin in sorted(_SERBIAN.items(), key=lambda pair: -len(pair[1])):
        word = word.replace(latin, letter)
    return word
