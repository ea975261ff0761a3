"""Where topicwalk keeps packs, models and caches."""

import os
import re
from pathlib import Path

import platformdirs

_NAME = re.compile(r"\w[\w.-]{0,99}")


def home() -> Path:
    return Path(os.environ.get("TOPICWALK_HOME") or platformdirs.user_data_dir("topicwalk"))


def is_name(text: str) -> bool:
    """Whether `text` can name something under the home folder, and nothing outside it."""
    return _NAME.fullmatch(text) is not None


def is_model_name(text: str) -> bool:
    return is_name(text) and "." not in text
