"""GL traces."""
