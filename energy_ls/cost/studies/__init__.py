"""Closer looks at one function: its worst path, its expected energy and its profile."""
