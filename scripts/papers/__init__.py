"""The steps of `spacy project run papers`."""
