"""The job file that `init` writes."""

from importlib.resources import files

from unigraphy.errors import UserError
from unigraphy.storage import Location, PathLike


def init_job(job_file: PathLike = "job.yaml") -> Location:
    """Write a commented job file, to be edited, and give its path.

    Args:
        job_file: A file that does not exist yet.
    """
    file = Location.parse(job_file)
    if file.exists():
        raise UserError(f"{file} already exists. Give another name.")
    file.write_bytes(files(__package__).joinpath("template.yaml").read_bytes())
    return file
