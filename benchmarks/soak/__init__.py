"""Works on a copy of a project through the real server, at random, and holds it against a fresh start."""
