"""The model folder, and how each kind of model is trained into one and opened from it."""
