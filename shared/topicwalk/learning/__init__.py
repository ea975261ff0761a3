"""Learning a topic model from a user's own texts, with no labels or with some."""
