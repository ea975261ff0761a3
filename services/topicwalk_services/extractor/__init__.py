"""The work of the queue `extract`: looking up the categories of articles."""
