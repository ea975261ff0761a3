"""Packs: everything known about one wiki, as memory-mapped arrays."""

from topicwalk.pack.home import open_pack
from topicwalk.pack.pack import Pack

__all__ = ["Pack", "open_pack"]
