"""Phrases, bags and the vocabulary; the one way files are opened and saved."""
