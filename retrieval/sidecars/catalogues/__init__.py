"""Read when and where each file was broadcast."""
