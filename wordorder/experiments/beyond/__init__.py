"""The chapters that go beyond the papers: a module for each, named as its notebook is."""
