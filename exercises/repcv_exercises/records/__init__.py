"""What a notebook saves, and the one function from those records to marks."""
