"""Write new video files."""
