"""What nudges costs, measured on an installed wheel. `python -m bench [PART...]`."""
