"""The machinery of a run: profiles, data, training, decoding, the record and the cache."""
