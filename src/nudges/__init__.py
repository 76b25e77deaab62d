"""The right instruction at the moment it matters."""

__version__ = "0.3.0"
__all__ = [
    "Edit",
    "Event",
    "Facts",
    "Hunk",
    "Loaded",
    "Memory",
    "Problem",
    "Rule",
    "Swap",
    "Verdict",
    "decide",
    "load_rules",
    "project_facts",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.api import (
        Edit,
        Event,
        Facts,
        Hunk,
        Loaded,
        Memory,
        Problem,
        Rule,
        Swap,
        Verdict,
        decide,
        load_rules,
        project_facts,
    )
else:

    def __getattr__(name):
        # Every hook imports this module, so the API is loaded only when it is asked for.
        if name not in __all__:
            raise AttributeError(f"module 'nudges' has no attribute {name!r}")
        from nudges import api

        return getattr(api, name)

    def __dir__():
        return [*__all__, "__version__"]
