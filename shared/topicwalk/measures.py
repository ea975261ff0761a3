"""Precision, recall and F1."""

from dataclasses import dataclass


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True)
class Measures:
    """A ratio with nothing to divide by is 0."""

    precision: float
    recall: float
    f1: float

    @staticmethod
    def of(right: int, given: int, wanted: int) -> "Measures":
        """From the number of right answers, of all answers, and of true labels."""
        return Measures(ratio(right, given), ratio(right, wanted), ratio(2 * right, given + wanted))
