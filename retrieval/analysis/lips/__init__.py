"""Mouths: how much they move, and whether they make the sound."""
