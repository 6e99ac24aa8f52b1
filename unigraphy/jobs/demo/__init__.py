"""The whole job on the Axolotl corpus, which the `elotl` package ships."""

import csv
import hashlib
import io
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path

from unigraphy.errors import UserError
from unigraphy.eval.files import RANKING
from unigraphy.jobs.plan import JOB_OUTPUTS
from unigraphy.jobs.run import Outcome, run
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import claim

SPANISH, NAHUATL, BOOK, VARIETY = 0, 1, 3, 4
AXOLOTL_SHA256 = "ed8e85f560e78c43385f91ac99d08dee071183749bc1f1aa1b88f1b3a2530878"
"""The demo's benchmark is stored as row numbers, which hold only for this copy of the corpus."""


def axolotl_file() -> Path:
    file = Path(str(distribution("elotl").locate_file("elotl/corpora/axolotl.csv")))
    if not file.is_file() or hashlib.sha256(file.read_bytes()).hexdigest() != AXOLOTL_SHA256:
        raise UserError(
            f"elotl {version('elotl')} does not ship the Axolotl corpus that the demo's benchmark was made "
            "from. Run: pip install elotl==0.1.1"
        )
    return file


def axolotl_rows() -> list[list[str]]:
    with axolotl_file().open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def demo_table() -> io.BytesIO:
    """The corpus as a table with a header, which is read without any option."""
    table = io.StringIO()
    rows = ([row[at] for at in (NAHUATL, SPANISH, VARIETY, BOOK)] for row in axolotl_rows())
    csv.writer(table).writerows([("text", "translation", "variety", "book"), *rows])
    return io.BytesIO(table.getvalue().encode())


def run_demo(out: PathLike = "demo", workers: int | None = None) -> Outcome:
    """Run a whole job on the bundled Axolotl corpus.

    Args:
        out: The folder for its job file, its texts and its results.
        workers: How many cores to use. The default is all.
    """
    return run(write_demo(out), workers=workers)


def write_demo(out: PathLike) -> str:
    """Put the job file, the corpus and the benchmark in `out`, and give the job file's path."""
    folder = Location.parse(out)
    inputs = {
        "job.yaml": files(__name__).joinpath("job.yaml").read_bytes(),
        "axolotl.csv": axolotl_file().read_bytes(),
        "benchmark.tsv": _benchmark().encode(),
    }
    with claim(folder, "job", JOB_OUTPUTS):
        for name, content in inputs.items():
            if (folder / name).exists() and (folder / name).read_bytes() != content:
                raise UserError(
                    f"{folder / name} is not the demo's, and would be overwritten. Use another --out."
                )
        for name, content in inputs.items():
            if not (folder / name).exists():
                (folder / name).write_bytes(content)
    return str(folder / "job.yaml")


def _benchmark() -> str:
    """The blocks are stored as row numbers: a reference, then its candidates from nearest to farthest."""
    texts = [row[NAHUATL] for row in axolotl_rows()]
    lines = files(__name__).joinpath("blocks.txt").read_text("utf-8").splitlines()
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(RANKING)
    for block, line in enumerate((line for line in lines if not line.startswith("#")), 1):
        reference, *candidates = (texts[int(number) - 1] for number in line.split())
        writer.writerows((block, reference, text, rank) for rank, text in enumerate(candidates, 1))
    return table.getvalue()
