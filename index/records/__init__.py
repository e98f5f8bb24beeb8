"""The plain records that pass between the stages, and their arithmetic."""
