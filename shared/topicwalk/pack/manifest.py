"""A pack's description of itself. Replacing this file is what makes a new build take effect."""

from pathlib import Path

import msgspec

from topicwalk.errors import PackError

FORMAT = 2  # Format 1 is the same without word vectors.
FILE = "manifest.json"


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    """Counts leave out what was inherited, except `words`.

    `reach` is the share of categories with a way up to the root, and `article_reach` the share of
    categorized articles. `recipe` identifies the tables of the starter that went in, if any did.
    """

    content_id: str
    size: int
    language: str
    source: str
    date: str
    notes: list[str]
    root: str
    reach: float
    article_reach: float
    articles: int
    categories: int
    edges: int
    memberships: int
    phrases: int
    words: int
    links: int
    recipe: str

    @property
    def data_file(self) -> str:
        return f"{self.content_id}.arrays"


def read_manifest(folder: Path) -> Manifest:
    content = (folder / FILE).read_bytes()
    try:
        version = msgspec.json.decode(content, type=_Versioned).format
        if version > FORMAT:
            raise PackError(
                f"the pack in {folder} has format {version}, and this topicwalk reads up to "
                f"{FORMAT}: upgrade topicwalk"
            )
        return msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise PackError(f"{folder / FILE} is damaged ({error}): build the pack again") from error
