"""Lab files: their schema, loading and saving, and the records and expectations of their turns."""
