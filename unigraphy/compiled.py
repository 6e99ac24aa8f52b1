"""How numba compiles our loops."""

from collections.abc import Callable

from numba import njit

_OPTIONS = {"fastmath": True, "error_model": "numpy"}

helper = njit(forceinline=True, **_OPTIONS)
"""The decorator for a function that only kernels call."""


def kernel(function: Callable, **options: bool) -> Callable:
    """Compile on first use, and keep the result beside the source or else in the user's cache folder."""
    try:
        return njit(cache=True, nogil=True, **_OPTIONS | options)(function)
    except RuntimeError:  # neither can be written, so each process compiles for itself
        return njit(nogil=True, **_OPTIONS | options)(function)
