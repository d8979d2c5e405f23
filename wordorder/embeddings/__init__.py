"""Word vectors: the pointer network, its baselines, vector files, and the two tests."""
