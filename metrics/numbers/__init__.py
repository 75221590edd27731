"""The number layer: exact values, and the one place that decides equality."""
