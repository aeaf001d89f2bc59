"""Block costs, loop bounds, budgets and hot spots."""
