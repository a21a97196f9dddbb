"""Lexicons: term tables, their compiled form, and the lookup of terms in text."""
