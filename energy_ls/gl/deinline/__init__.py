"""Turns repeated runs of calls into functions."""
