"""Detection of abbreviation definitions, and propagation of their labels within a document."""
