"""The table of types and members, with what is known of libraries."""
