"""The recipe of the built-in taxonomies."""
