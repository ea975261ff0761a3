"""Entity types from categories."""
