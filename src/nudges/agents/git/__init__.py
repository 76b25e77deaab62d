"""Git's hooks, which call nudges much as an agent's do."""
