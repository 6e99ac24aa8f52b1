"""Telling a profile's language from others, row by row."""
