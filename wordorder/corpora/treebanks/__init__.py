"""Reading treebanks: their articles, brackets, heads and base noun phrases."""
