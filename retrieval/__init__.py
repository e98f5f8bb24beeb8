"""From a video to the people in it."""
