"""The methods that the pointer network's vectors are compared with."""
