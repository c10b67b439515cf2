"""What a question is made of: its kind, its draws, its wording, and how an answer is read."""
