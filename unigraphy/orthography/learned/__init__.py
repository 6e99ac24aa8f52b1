"""Normalizers that are learned from pairs of spellings. docs/learning.md describes them."""
