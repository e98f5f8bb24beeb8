"""Hits as a rough cut for an editor."""
