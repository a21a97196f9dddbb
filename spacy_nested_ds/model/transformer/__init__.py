"""The transformer encoder. Building it requires the `transformers` extra."""
