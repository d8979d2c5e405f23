"""Back-off n-gram models: estimating them, their files, and looking words up."""
