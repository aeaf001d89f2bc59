"""Makes the xCORE models from the assembly that clang writes."""
