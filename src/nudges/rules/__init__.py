"""From files on disk to rules that are known to be good."""
