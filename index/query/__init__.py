"""From a question to hits, people and pictures."""
