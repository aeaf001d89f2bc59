"""Run-time evidence for the energy bugs that the rules find in source."""
