"""The right instruction at the moment it matters."""

__version__ = "0.1.0"
