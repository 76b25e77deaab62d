"""All that is particular to OpenClaw."""
