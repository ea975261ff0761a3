"""The work of the queue `vectorize`: scoring, and storing the rows."""
