"""The syntactic system of Liu et al. (2015): one transition system, to linearize and to parse."""
