"""A module for each condition that is more than a comparison. Each defines `CONDITION`."""
