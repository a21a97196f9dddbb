"""Downloaders and readers of the public data that the embedded pipeline and the baselines are built from."""
