"""Rebuild the measuring data from clones of public repositories, which docs/data.md lists."""

import argparse
import gzip
from pathlib import Path

from sources import RECIPES, Recipe


def rebuild(recipe: Recipe, clones: Path, target: Path) -> str | None:
    """Write one data file, or return what is needed to write it."""
    lacking = {source.repository for source in recipe.sources if not source.location(clones).exists()}
    if lacking:
        needs = (f"{each.name} at {each.commit} in {each.clone_in(clones)}" for each in lacking)
        return " and ".join(sorted(needs))
    try:
        content = recipe.build(*(source.location(clones) for source in recipe.sources))
    except ModuleNotFoundError as error:
        return f"the Python package {error.name}"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(gzip.compress(content, mtime=0) if target.suffix == ".gz" else content)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder that holds the clones, under their usual names")
    parser.add_argument("out", type=Path, help="the data folder to write")
    options = parser.parse_args()
    skipped = 0
    for name, recipe in RECIPES.items():
        if needs := rebuild(recipe, options.clones, options.out / name):
            skipped += 1
            print(f"Skipped {name}: it needs {needs}.")
        else:
            print(f"Wrote {name}")
    print(f"Wrote {len(RECIPES) - skipped} of {len(RECIPES)} files to {options.out}.")


if __name__ == "__main__":
    main()
