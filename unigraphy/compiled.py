"""How numba compiles our loops."""

from numba import njit

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
helper = njit(fastmath=True, error_model="numpy", forceinline=True)
