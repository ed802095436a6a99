"""Files: the tables that stages store, pictures, and the readers of what users supply."""
