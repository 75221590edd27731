"""Distances between partitions, and the geometry that they give the lattice."""
