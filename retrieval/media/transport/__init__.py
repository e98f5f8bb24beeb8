"""Follow a programme through a transport stream."""
