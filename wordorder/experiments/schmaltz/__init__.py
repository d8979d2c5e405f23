"""The chapters on Schmaltz, Rush and Shieber: a module for each, named as its notebook is."""
