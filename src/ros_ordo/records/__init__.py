"""Shapes, timestamps, decoding and normalizing. Nothing here does I/O."""
