"""One module for each rule, with its fix. `catalogue` finds them."""
