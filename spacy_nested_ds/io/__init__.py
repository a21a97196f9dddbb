"""Byte streams, atomic output files and YAML configuration, independent of any document format."""
