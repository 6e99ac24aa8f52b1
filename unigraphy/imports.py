"""Sparing our own processes an import that takes longer than many commands do."""

import sys
import traceback


class _NoPandasForArrow:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
            packages = (caller.partition(".")[0] for caller in callers if caller != __name__)
            importer = next(package for package in packages if "importlib" not in package)
            if importer in ("pyarrow", "unigraphy"):  # Arrow's compiled code shows as its caller
                raise ModuleNotFoundError("Arrow needs no pandas here", name=name)


def keep_pandas_from_arrow() -> None:
    """Arrow imports pandas to see whether a list is a Series. Other libraries can still import it.

    This is for processes that no data frame can reach: the command line and its workers.
    """
    sys.meta_path.insert(0, _NoPandasForArrow())
