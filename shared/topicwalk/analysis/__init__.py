"""The shape of a pack's category graph, after chapter 3 and Appendix D of the TagTheWeb thesis."""

from topicwalk.analysis.analysis import Analysis, analyze
from topicwalk.analysis.sampling import Sampling

__all__ = ["Analysis", "Sampling", "analyze"]
