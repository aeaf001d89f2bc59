"""Instrumenting, meters, fitting and attribution."""
