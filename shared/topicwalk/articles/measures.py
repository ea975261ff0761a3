"""Precision, recall and F1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measures:
    precision: float
    recall: float
    f1: float

    @staticmethod
    def of(right: int, given: int, wanted: int) -> "Measures":
        """From the number of right answers, of all answers, and of true labels."""
        return Measures(
            right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1)
        )
