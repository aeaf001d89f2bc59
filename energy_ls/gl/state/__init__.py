"""Follows GL's state through a trace, keeping digests in place of data."""
