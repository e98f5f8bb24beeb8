"""Several calibrated cameras: carve each walker out of space, and view them from the side and the front."""
