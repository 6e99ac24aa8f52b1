"""`examples/paper.yaml` on the measuring corpus and the stand-in benchmarks."""

from pathlib import Path

import yaml
from common import arguments
from corpora import write_job

import unigraphy

PAPER = Path(__file__).parents[1] / "examples/paper.yaml"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("out", type=Path, help="the folder for the job file and its output")
    parser.add_argument("--reduced", action="store_true", help="5 epochs (GloVe 20), and three dimensions")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    job = yaml.safe_load(PAPER.read_text("utf-8"))
    del job["sources"]
    for benchmark in job["benchmarks"]:
        benchmark["path"] = str(options.data.resolve() / f"benchmarks/nah-{benchmark['name']}.tsv")
    for entry in job["models"] if options.reduced else []:
        if entry.pop("epochs", None) and isinstance(entry["dim"], list):
            entry["dim"] = [50, 100, 300]
    job["name"] = "The paper's grid on stand-in data"
    print(unigraphy.run(write_job(options.data, "nahuatl", options.out, **job), workers=options.workers))


if __name__ == "__main__":
    main()
