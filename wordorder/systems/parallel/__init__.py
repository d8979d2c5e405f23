"""Ordering on several processes or machines."""
