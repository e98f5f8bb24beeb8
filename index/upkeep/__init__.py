"""Putting videos in, taking them out and checking the whole."""
