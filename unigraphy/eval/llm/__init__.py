"""LLMs as rankers: how a block is put to one, and how its answers are scored."""
