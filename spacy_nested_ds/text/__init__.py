"""Characters, tokens, words, sentences and noun chunks of biomedical English."""
