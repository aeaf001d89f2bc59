"""Makes Java models: writes execution cases, counts and times them, and fits prices to the result."""
