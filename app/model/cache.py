"""Cached results and visitors' data, which share one memory budget."""

import sys
import threading
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, cast
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from hclust_core import InputError

# Shares of the budget. Large owners leave the rest to evictable results and to small owners.
_MAX_RESERVED_SHARE = 0.75
_SMALL_OWNER_SHARE = 1 / 128


class MemoryBudgetError(InputError):
    """An allocation does not fit in the memory that other owners leave."""

    def __init__(self) -> None:
        super().__init__(
            "The app has no memory left for these data, because of the data that it "
            "already holds. Try again later, or with fewer rows."
        )


@dataclass(frozen=True, eq=False)
class _Entry:
    key: Hashable
    result: Any
    size: int


class Cache:
    """A thread-safe LRU cache, whose capacity is the budget less what owners keep alive.

    An owner is a visitor's state. It reserves bytes for its own data, and pins the results that it
    references. Evicting a pinned result would free nothing, so it stays, and counts once however
    many owners share it.
    """

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._lock = threading.Lock()
        self._entries: WeakValueDictionary[Hashable, _Entry] = WeakValueDictionary()
        # These two keep the entries alive. No entry is in both.
        self._evictable: LRUCache[Hashable, _Entry] = LRUCache(budget, attrgetter("size"))
        self._pinned: WeakKeyDictionary[object, set[_Entry]] = WeakKeyDictionary()
        self._reserved: WeakKeyDictionary[object, int] = WeakKeyDictionary()

    @property
    def bytes(self) -> int:
        """The approximate size of the evictable results."""
        return int(self._evictable.currsize)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the result for `key`, calling `make` if it is not cached."""
        with self._lock:
            entry = self._evictable.get(key) or self._entries.get(key)
        if entry is None:
            result = make()
            created = _Entry(key, result, weigh(result))
            with self._lock:
                entry = self._entries.setdefault(key, created)  # another thread may have been first
                if entry is created:
                    self._add_evictable(entry)
                    self._trim()
        return cast(T, entry.result)

    def reserve(self, owner: object, held: int, extra: int = 0) -> None:
        """Record that `owner` holds `held` bytes of data, and is about to hold `extra` more.

        Raises `MemoryBudgetError` if the extra bytes do not fit.
        """
        with self._lock:
            self._reserved[owner] = held
            if extra:
                self._check_capacity(owner, self._pinned.get(owner, set()), extra)
            self._reserved[owner] += extra
            self._trim()

    def check_can_pin(self, owner: object, key: Hashable, size: int) -> None:
        """Raise `MemoryBudgetError` if `owner` could not pin a result of `size` bytes."""
        with self._lock:
            self._check_pins(owner, {self._entries.get(key) or _Entry(key, None, size)})

    def pin(self, owner: object, results: Mapping[Hashable, object]) -> None:
        """Replace the results that `owner` pins.

        Raises `MemoryBudgetError`, and changes nothing, if they do not fit.
        """
        entries = {
            self._entries.get(key) or _Entry(key, result, weigh(result))
            for key, result in results.items()
        }
        with self._lock:
            self._check_pins(owner, entries)
            self._replace_pins(owner, entries)

    def release(self, owner: object) -> None:
        """Drop the reservation and the pins of `owner`."""
        with self._lock:
            self._reserved.pop(owner, None)
            self._replace_pins(owner, set())

    def forget(self, names: Collection[Hashable]) -> None:
        """Drop every result whose key contains one of `names`, at any depth of tuples.

        A pinned one counts against the budget until it is unpinned, and is then dropped.
        """
        with self._lock:
            for key in [key for key in self._entries if names and _mentions(key, names)]:
                self._entries.pop(key, None)
                self._evictable.pop(key, None)

    def _check_pins(self, owner: object, entries: set[_Entry]) -> None:
        # A small addition is never refused, so that a full server still shows the examples.
        added_bytes = _sum_sizes(entries - self._get_pinned_entries())
        if added_bytes > self._budget * _SMALL_OWNER_SHARE:
            self._check_capacity(owner, entries, 0)

    def _check_capacity(self, owner: object, pins: set[_Entry], extra: int) -> None:
        """Check the total with `pins` in place of the owner's, and `extra` more bytes."""
        owner_bytes = self._reserved.get(owner, 0) + _sum_sizes(pins) + extra
        share = 1 if owner_bytes <= self._budget * _SMALL_OWNER_SHARE else _MAX_RESERVED_SHARE
        pinned_bytes = _sum_sizes(self._get_pinned_entries(excluded_owner=owner) | pins)
        if sum(self._reserved.values()) + pinned_bytes + extra > self._budget * share:
            raise MemoryBudgetError

    def _get_pinned_entries(self, excluded_owner: object = None) -> set[_Entry]:
        return {
            entry
            for owner, entries in self._pinned.items()
            if owner is not excluded_owner
            for entry in entries
        }

    def _replace_pins(self, owner: object, entries: set[_Entry]) -> None:
        previous = self._pinned.get(owner, set())
        self._pinned[owner] = entries
        for entry in entries:
            self._entries[entry.key] = entry
            self._evictable.pop(entry.key, None)
        for entry in previous - self._get_pinned_entries():
            if self._entries.get(entry.key) is entry:  # unless it has been forgotten
                self._add_evictable(entry)
        self._trim()

    def _add_evictable(self, entry: _Entry) -> None:
        if entry.size <= self._get_capacity():  # or it would evict all others, and then itself
            self._evictable[entry.key] = entry

    def _get_capacity(self) -> int:
        return self._budget - sum(self._reserved.values()) - _sum_sizes(self._get_pinned_entries())

    def _trim(self) -> None:
        capacity = self._get_capacity()
        while self._evictable and self.bytes > capacity:
            self._evictable.popitem()


def _sum_sizes(entries: set[_Entry]) -> int:
    return sum(entry.size for entry in entries)


def _mentions(key: Hashable, names: Collection[Hashable]) -> bool:
    return any(_mentions(part, names) for part in key) if isinstance(key, tuple) else key in names


def weigh(result: object) -> int:
    """Roughly the bytes that a result keeps alive. What results share is counted for each."""
    total, seen, waiting = 0, set(), [result]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or callable(item):
            continue
        seen.add(id(item))
        total += sys.getsizeof(item)  # for an array, this includes the data that it owns
        if isinstance(item, np.ndarray):
            waiting.append(item.base)  # a view keeps the whole of its base alive
        elif isinstance(item, list | tuple):
            if item and isinstance(item[0], str) and isinstance(item[-1], str):
                total += sum(map(sys.getsizeof, item))
            else:
                waiting.extend(item)
        elif isinstance(item, dict):
            waiting.extend(item.values())
        elif hasattr(item, "__dict__"):
            waiting.append(vars(item))
    return total


shared = Cache(budget=768 * 2**20)
