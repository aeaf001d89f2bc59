"""A self-contained page of functions with their source as a heat map, for estimates and measurements alike."""
