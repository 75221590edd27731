"""Renderers, which write a Drawing as it is."""
