"""All that is particular to Cursor."""
