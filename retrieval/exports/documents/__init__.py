"""One whole video, written out."""
