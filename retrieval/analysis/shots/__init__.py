"""Cuts, fades and camera views."""
