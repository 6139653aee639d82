"""Timings. A speed-up compares two programs on the same job and input, in the same run."""
