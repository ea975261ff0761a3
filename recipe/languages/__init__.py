"""Makes the glossaries, and the profiles by which a text's language is told."""
