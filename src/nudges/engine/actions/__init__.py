"""One module for each action, named as its key in a rule. Each defines `ACTION`."""
