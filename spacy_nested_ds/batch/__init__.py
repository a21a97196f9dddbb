"""Ordered, resumable annotation of many documents, in local processes or on Ray."""
