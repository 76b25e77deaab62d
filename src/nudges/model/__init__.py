"""The data that all other parts pass around. It imports nothing else of ours."""
