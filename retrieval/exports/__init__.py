"""Hits and videos, written out for editors, catalogues and papers."""
