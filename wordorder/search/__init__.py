"""Algorithm 1 of Schmaltz et al. (2016) and its future costs."""
