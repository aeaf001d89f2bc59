"""Model and profile files. Nothing here imports numpy."""
