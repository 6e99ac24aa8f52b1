"""File formats, with a module for each. `registry.py` lists them."""
