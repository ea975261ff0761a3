"""Telling a text's language, and reading its words as English ones."""
