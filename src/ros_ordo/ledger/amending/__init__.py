"""The ways out of a mistake: retracting, redacting, settling a git conflict, and restoring."""
