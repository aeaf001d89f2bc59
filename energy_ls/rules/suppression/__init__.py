"""`energy: ignore[rule]` comments: reading them, what they cover, and writing them."""
