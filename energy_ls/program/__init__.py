"""Facts about the whole program, each worked out on demand."""
