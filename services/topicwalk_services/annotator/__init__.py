"""The work of the queue `annotate`: splitting input, and linking phrases to articles."""
