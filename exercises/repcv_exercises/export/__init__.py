"""The questions as files: notebooks, other graders' sources, and Moodle and Canvas quizzes."""
