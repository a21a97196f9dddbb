"""Term extraction from UMLS releases and OBO ontologies."""
