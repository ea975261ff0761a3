"""The tables of the starter pack, and what they are made from."""
