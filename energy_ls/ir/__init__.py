"""Declarations and method bodies, the same for every language."""
