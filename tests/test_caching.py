from spacy_nested_ds import caching


def test_memoize_clears_cache_at_size_limit(monkeypatch):
    monkeypatch.setattr(caching, "_MAX_CACHE_SIZE", 2)
    calls = []
    double = caching.memoize(lambda number: calls.append(number) or 2 * number)
    assert list(map(double, [1, 2, 1, 3, 1])) == [2, 4, 2, 6, 2]
    assert calls == [1, 2, 3, 1]
