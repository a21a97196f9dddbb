"""Nested pseudo labels from tagged text and lexicon matches."""
