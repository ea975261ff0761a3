"""Reading dumps and vocabularies into the plain tables that packs are built from."""
