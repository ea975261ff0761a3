"""What a wiki says about itself, and how it spells titles."""

from dataclasses import dataclass, field

ARTICLE, FILE, TEMPLATE, CATEGORY = 0, 6, 10, 14

# Every MediaWiki understands these, whatever its language.
_CANONICAL = {
    "media": -2,
    "special": -1,
    "talk": 1,
    "user": 2,
    "user talk": 3,
    "project": 4,
    "wikipedia": 4,
    "wp": 4,
    "file": FILE,
    "image": FILE,
    "mediawiki": 8,
    "template": TEMPLATE,
    "help": 12,
    "category": CATEGORY,
    "portal": 100,
}

# Dumps list only a namespace's main name, but editors also write these.
_ALIASES = {
    FILE: (
        "bild immagine imagen imagem arquivo afbeelding grafika plik kuva kép resim obrázek "
        "изображение зображення 画像 文件 图像 圖像 图片 檔案 档案 그림 صورة ภาพ hình"
    ),
    TEMPLATE: "模板",
    CATEGORY: "分类 分類 カテゴリ",
}


@dataclass(frozen=True)
class Site:
    language: str = ""
    dbname: str = ""
    namespaces: dict[str, int] = field(default_factory=dict)
    """The wiki's own names for its namespaces."""
    capitalizes: bool = True
    """Whether a title's first letter is always a capital, as on every Wikipedia."""

    def prefixes(self) -> dict[str, int]:
        """Every name of a namespace, in lower case."""
        aliases = {name: key for key, names in _ALIASES.items() for name in names.split()}
        local = {name.lower(): key for name, key in self.namespaces.items() if name}
        return aliases | _CANONICAL | local


ENGLISH = Site(language="en")


def without_prefix(title: str) -> str:
    """The title of a page outside the article namespace, without that namespace's name."""
    return title.partition(":")[2] or title
