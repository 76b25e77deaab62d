"""Today's rules over past transcripts: lines become the payloads that a hook would have been given."""
