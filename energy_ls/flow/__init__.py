"""One dataflow solver, and the analyses of a single method that run on it."""
