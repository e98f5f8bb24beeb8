"""Trains the lip-voice synchrony model."""
