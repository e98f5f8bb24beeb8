"""Set subtitles against the sound."""
