"""From the guess at a text's language to the verdict."""

import functools
import re

import numpy as np

from topicwalk.language_codes import CODES, ENGLISH, SCRIPTS, UNTOLD, known_code
from topicwalk.pack import Pack

CLEAR_MARGIN = 1.5  # The log of the odds from which the second language is not considered.

# Logs of how much likelier a text is to be in a language, before it is read.
_PACKS_OWN, _ENGLISH = 2.0, 1.0
_LESS_WRITTEN = dict.fromkeys(("ca", "fil", "is", "lt", "lv", "mk", "sk", "sl", "ur"), -0.5)
_LESS_WRITTEN |= {"ms": -1.2}  # Most of its words are Indonesian too.
_SCRIPT = re.compile("|".join(f"(?P<{code}_>[{signs}]+)" for code, signs in SCRIPTS.items()))
_SCRIPT_SAMPLE = 400


def own_language(pack: Pack) -> int:
    return CODES.index(known_code(pack.manifest.language))


@functools.cache
def priors_for(own: int) -> np.ndarray:
    priors = np.array([_LESS_WRITTEN.get(code or "", 0) for code in CODES], np.float32)
    priors[CODES.index(ENGLISH)] = _ENGLISH
    priors[own] = _PACKS_OWN
    priors[UNTOLD] = -1e9
    return priors


def by_script(text: str) -> int:
    """The language whose own script most of the text's start is in, if there is one."""
    sample, counts = text[:_SCRIPT_SAMPLE], dict.fromkeys(SCRIPTS, 0)
    for run in _SCRIPT.finditer(sample):
        counts[str(run.lastgroup)[:-1]] += len(run[0])
    code = max(counts, key=counts.__getitem__)
    return CODES.index(code) if 2 * counts[code] > sum(map(str.isalpha, sample)) else UNTOLD
