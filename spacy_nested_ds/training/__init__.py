"""The training corpus, and the packaging of trained pipelines."""
