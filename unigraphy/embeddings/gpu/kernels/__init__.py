"""Triton kernels: the objectives of `embeddings/kernels/`, a batch at a time."""
