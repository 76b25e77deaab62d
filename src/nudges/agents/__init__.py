"""One folder for each agent, and what they share. An agent's vocabulary goes no further than its folder."""
