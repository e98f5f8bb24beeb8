"""Read subtitles, whatever their format."""
