"""The pointer network of Nishida and Nakayama."""
