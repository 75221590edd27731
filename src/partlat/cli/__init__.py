"""The partlat command."""
