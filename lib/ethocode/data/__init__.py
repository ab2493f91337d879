"""Fights and sequences: the containers, the real data sets and the simulators."""
