"""The LSTM language model: its settings, its network, its training, and its use in a search."""
