"""What is known of code before any value is worked out: its annotations, what it changes, what libraries do."""
