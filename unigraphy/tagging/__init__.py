"""A label for each word: its part of speech, or its language. docs/tagging.md describes the taggers."""
