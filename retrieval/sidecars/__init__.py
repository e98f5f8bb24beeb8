"""Text that comes with a video: who speaks when, and subtitles."""
