"""Functions of strings over Arrow arrays, with a memory that holds no Python objects."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MOST_REMEMBERED = 1_000_000  # strings; then the less used half is forgotten
AT_ONCE = 4096  # new strings, which then stay in the processor's cache from rule to rule


class Lookup:
    """Python sees a string only when it is first met, so later shards cost little but their new words."""

    def __init__(self, compute: Callable[[list[str]], Sequence], kind: pa.DataType) -> None:
        self._compute, self._lock = compute, threading.Lock()
        self._known = pa.table({"key": pa.array([], pa.string()), "value": pa.array([], kind)})
        self._uses = np.zeros(0, np.int32)

    def __call__(self, keys: pa.Array) -> pa.Array:
        """The value of each key. The keys must be distinct."""
        with self._lock:
            places = pc.index_in(self._known["key"], keys).fill_null(-1).to_numpy()
            is_wanted, is_new = places >= 0, np.ones(len(keys), bool)
            is_new[places[is_wanted]] = False
            # Python's strings are quicker without wide letters, and most rules for those are then skipped.
            is_ascii = pc.string_is_ascii(keys).to_numpy(zero_copy_only=False)
            new = np.append(np.flatnonzero(is_new & is_ascii), np.flatnonzero(is_new & ~is_ascii))
            learnt = self._learn(keys.take(new))
            values = [*self._known["value"].filter(is_wanted).chunks, learnt["value"].combine_chunks()]
            order = np.empty(len(keys), np.int64)
            order[np.append(places[is_wanted], new)] = np.arange(len(keys))
            self._remember(learnt, is_wanted)
        return pa.concat_arrays(values).take(order)

    def _learn(self, keys: pa.Array) -> pa.Table:
        kind = self._known["value"].type
        runs = (keys[start : start + AT_ONCE].to_pylist() for start in range(0, len(keys), AT_ONCE))
        values = pa.chunked_array([pa.array(self._compute(run), kind) for run in runs], kind)
        return pa.table({"key": keys, "value": values})

    def _remember(self, learnt: pa.Table, were_used: np.ndarray) -> None:
        self._known = pa.concat_tables([self._known, learnt]).combine_chunks()
        self._uses = np.append(self._uses + were_used, np.zeros(len(learnt), np.int32))
        if len(self._uses) > MOST_REMEMBERED:
            kept = np.sort(np.argsort(self._uses, kind="stable")[-MOST_REMEMBERED // 2 :])
            self._known, self._uses = self._known.take(kept), self._uses[kept] // 2


@lru_cache(16)
def lookup(compute: Callable[[list[str]], Sequence], kind: pa.DataType | None = None) -> Lookup:
    """The process's one memory of a function or bound method, whose values are strings or of this `kind`."""
    return Lookup(compute, kind or pa.string())
