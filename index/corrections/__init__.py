"""What users say about people, which outlives any one analysis."""
