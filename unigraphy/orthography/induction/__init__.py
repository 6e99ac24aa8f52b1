"""Learning a profile from texts in several spellings. Start at `learning.py`."""
