"""What a line of shell would really run and write. Pure, and cheap to import."""
