"""The public calls, with a module for each subject. Each takes what another returns."""
