"""Stores and searches what was found. Imports nothing heavy, so that a query is instant."""
