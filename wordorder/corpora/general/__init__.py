"""English that is not the newspaper: text to learn from, and everyday sentences to test on."""
