"""Examples, in the shapes in which programs hold them."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from topicwalk.errors import InputError


def example_pairs(examples: Any) -> Iterator[tuple[Any, Any]]:
    """Each text with its label or labels."""
    columns = list(getattr(examples, "column_names", getattr(examples, "columns", ())))
    if {"text", "label"} <= set(examples if isinstance(examples, Mapping) else columns):
        both = (examples[name] for name in ("text", "label"))
        examples = zip(
            *(c.to_pylist() if hasattr(c, "to_pylist") else c for c in both), strict=True
        )
    elif isinstance(examples, Mapping):
        if any(isinstance(texts, str) for texts in examples.values()):
            raise InputError("a mapping of examples has a list of texts for each label")
        examples = ((text, label) for label, texts in examples.items() for text in texts)
    elif columns:
        raise InputError("a table of examples needs the columns 'text' and 'label'")
    for number, example in enumerate(examples, 1):
        if isinstance(example, Mapping) and {"text", "label"} <= example.keys():
            example = example["text"], example["label"]
        if not isinstance(example, tuple | list | np.ndarray) or len(example) != 2:
            raise InputError(f"example {number} is not a pair of a text and its label")
        yield example[0], example[1]
