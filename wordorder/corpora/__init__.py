"""Corpus readers, the named corpora, and getting the data."""
