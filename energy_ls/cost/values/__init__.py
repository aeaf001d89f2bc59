"""Runs a body on symbols, to learn how often its loops turn and what its calls are given. See `methods`."""
