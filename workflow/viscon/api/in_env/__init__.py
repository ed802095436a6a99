"""What the API has a worker do in the env `annotate`."""
