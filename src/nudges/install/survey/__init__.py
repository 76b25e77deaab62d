"""Reading a project, to suggest its first rules. Nothing of the project's is run."""
