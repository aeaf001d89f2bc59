"""What the two rules on repeated loads share: their wording, and the hoist fix."""
