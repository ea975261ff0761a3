"""From characters to tokens to the keys of phrases."""
