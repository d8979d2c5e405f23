"""Tables, figures, claims and wording that any chapter may use."""
