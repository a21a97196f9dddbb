"""The spaCy components, which are thin layers over the other packages, and the assembly of pipelines."""
