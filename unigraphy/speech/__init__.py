"""Speech recognition, from audio to letters by CTC. Only the modules that need torch import it."""
