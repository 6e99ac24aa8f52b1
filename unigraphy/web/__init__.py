"""The page in the browser. Like the command line, it only parses and prints."""
