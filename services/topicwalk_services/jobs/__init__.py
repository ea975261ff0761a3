"""Bulk jobs: their objects in the store, and the coordinator that keeps them moving."""
