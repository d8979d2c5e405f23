"""The two tests of word vectors: analogies and tagging."""
