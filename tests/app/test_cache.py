import numpy as np
import pytest

from app.model.cache import Cache, MemoryBudgetError, weigh


def test_the_least_recently_used_result_goes_when_the_bytes_run_out():
    cache = Cache(budget=25_000)
    for key in "abac":
        cache.get(key, lambda: {"held": [np.zeros(1250)]})
    assert [key for key in "abc" if key in cache] == ["a", "c"]
    assert 20_000 < cache.bytes <= 25_000


def test_a_result_larger_than_the_budget_is_returned_but_not_kept():
    cache = Cache(budget=100)
    assert len(cache.get("a", lambda: np.zeros(50))) == 50
    assert cache.bytes == 0


class Owner:
    """Stands for a visitor's state."""


def allocate(size):
    return np.zeros(size, dtype=np.uint8)


def pin_result(cache, owner, key, size):
    cache.pin(owner, {key: cache.get(key, lambda: allocate(size))})


def test_a_pinned_result_is_shared_counted_once_and_never_evicted():
    cache, owners = Cache(budget=100_000), [Owner() for _ in range(5)]
    for owner in owners:
        pin_result(cache, owner, "table", 60_000)
    for key in "abc":
        cache.get(key, lambda: allocate(30_000))
    assert [key for key in ("table", "a", "b", "c") if key in cache] == ["table", "c"]


def test_a_pin_that_does_not_fit_is_refused_until_the_other_owner_leaves():
    cache, first, second = Cache(budget=100_000), Owner(), Owner()
    pin_result(cache, first, "a", 40_000)
    with pytest.raises(MemoryBudgetError):
        cache.check_can_pin(second, "b", 40_000)
    with pytest.raises(MemoryBudgetError):
        pin_result(cache, second, "b", 40_000)
    with pytest.raises(MemoryBudgetError):
        cache.reserve(second, 0, 40_000)
    pin_result(cache, first, "c", 70_000)  # it replaces the owner's earlier pin
    cache.release(first)
    pin_result(cache, second, "b", 40_000)


def test_small_owners_are_admitted_when_large_ones_have_their_whole_share():
    cache, large, small = Cache(budget=1_000_000), Owner(), Owner()
    cache.reserve(large, 0, 750_000)
    cache.reserve(small, 0, 3000)
    pin_result(cache, small, "tree", 3000)
    with pytest.raises(MemoryBudgetError):
        cache.reserve(small, 3000, 10_000)


def test_a_forgotten_result_is_dropped_when_it_is_unpinned():
    cache, owner = Cache(budget=100_000), Owner()
    pin_result(cache, owner, ("tree", "private"), 1000)
    cache.forget({"private"})
    cache.release(owner)
    assert (("tree", "private") in cache, cache.bytes) == (False, 0)


def test_a_view_weighs_as_much_as_the_array_that_it_keeps_alive():
    assert weigh(allocate(50_000)[:10]) > 50_000
