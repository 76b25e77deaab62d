"""Every agent at once. A hook loads only its own."""

from nudges import harnesses, wiring

AGENTS = {name: wiring.load(name) for name in harnesses.NAMES}
