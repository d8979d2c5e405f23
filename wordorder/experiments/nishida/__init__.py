"""The chapters on Nishida and Nakayama, and the study of word vectors that they share."""
