"""Language models: a start state, a transition δ and next-word probabilities q."""
