"""Finding rows in a corpus. The package is not called `search`, since that is the public call."""
