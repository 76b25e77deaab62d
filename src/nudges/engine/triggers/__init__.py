"""A module for each kind of trigger. Each defines `TRIGGER`."""
