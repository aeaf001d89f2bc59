"""The typical frame of each screen, found by rehearsing the game: its source is run on stand-ins for its libraries."""
