"""Reading the files in which agents record their sessions. Each agent's own format is in its folder."""
