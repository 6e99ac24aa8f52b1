"""One module for each way of training. Each has `train(vocabulary, settings, cache)`."""
