"""Categories from links."""
