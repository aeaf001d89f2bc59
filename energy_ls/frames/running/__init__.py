"""Runs the IR of a game on stand-ins for its libraries, and counts what it does. Nothing leaves the process."""
