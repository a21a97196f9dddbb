"""The steps of `spacy project run embedded`."""
