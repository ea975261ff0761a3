"""Remakes the starter pack's tables: `python -m recipe`. See docs/starter.md."""
