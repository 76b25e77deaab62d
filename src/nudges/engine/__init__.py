"""Values in, values out: nothing here reads the clock, the disk or the environment, or knows an agent."""
