"""Plays the screens of a built LibGDX game on a counting stub GL, and sets `energy-ls frames` beside the runs."""
