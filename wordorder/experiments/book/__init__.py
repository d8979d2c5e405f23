"""The book as a whole: running, verifying and publishing it."""
