"""The only code that touches PyAV. It gives one clock, square upright pixels and 16 kHz mono sound."""
