"""All that is particular to VS Code's own agent."""
