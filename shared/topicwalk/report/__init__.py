"""The topics of a whole corpus: totals over results, and charts of them."""
