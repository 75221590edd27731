"""Partitions and the lattices that they form."""
