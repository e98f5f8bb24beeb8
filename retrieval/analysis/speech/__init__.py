"""Recognise what is said."""
