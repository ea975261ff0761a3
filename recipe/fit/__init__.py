"""Refits the constants of topicwalk and of its recipe on labelled texts."""
