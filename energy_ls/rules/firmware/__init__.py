"""The rules for firmware. A project that has none does not import them."""
