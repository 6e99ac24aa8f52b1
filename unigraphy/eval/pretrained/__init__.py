"""Models that we did not train: files of word vectors, other libraries' folders, and endpoints."""
