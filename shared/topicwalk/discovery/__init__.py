"""Finding the topics of a corpus."""
