"""Weights, paths and straight lines."""
