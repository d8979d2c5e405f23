"""The second paper's pointer network, built on a pretrained Transformer encoder."""
