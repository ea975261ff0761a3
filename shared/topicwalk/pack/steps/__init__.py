"""The steps that turn plain tables into the arrays of a pack."""
