"""Finding what a pattern describes in a text, a path, a command or an edit, and showing the place."""
