"""Makes the starter's articles, with their categories and the phrases that name them."""
