"""File rules over a whole tree, for `nudges check`."""
