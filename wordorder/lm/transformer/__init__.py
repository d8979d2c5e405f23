"""Pretrained transformers: language models as they come, and BART taught to read the bag."""
