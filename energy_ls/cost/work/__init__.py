"""Adds up the operations of statements, loops, calls and recursions, and prices them. See `summaries`."""
