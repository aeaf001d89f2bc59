"""Measures what calls into LibGDX, its extensions and the JDK cost. docs/library-prices.md has the method."""
