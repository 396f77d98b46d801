"""What each known program does. A handler notes that on the act, and returns the output."""
