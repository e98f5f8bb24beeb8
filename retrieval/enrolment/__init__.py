"""Describe people from their photos and voice clips."""
