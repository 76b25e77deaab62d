"""What nudges stores: the journal, the state of sessions, and approvals."""
