"""The second stage: from articles and words to their categories."""
