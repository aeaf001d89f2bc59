"""The disk, open buffers, and the snapshot that answers every query."""
