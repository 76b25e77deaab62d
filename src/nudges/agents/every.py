"""Every agent at once. A hook loads only its own."""

from nudges.agents import registry

AGENTS = {name: registry.settings(name) for name in registry.NAMES}
WITH_OWN_ENTRIES = [agent for agent in AGENTS.values() if not agent.entries_of]
