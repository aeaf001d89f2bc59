"""What `energy-budget` reports."""
