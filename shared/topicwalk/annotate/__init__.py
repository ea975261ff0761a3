"""The first stage: from texts to the articles and words that they mention."""
