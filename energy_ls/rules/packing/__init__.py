"""What the rules about atlases share."""
