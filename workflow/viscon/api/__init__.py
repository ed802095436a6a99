"""viscon from Python, and what the commands call. It runs in the user's Python, and has the envs do the work."""
