"""The right instruction at the moment it matters."""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.api import *  # noqa: F403
else:

    def __getattr__(name):
        # Every hook imports this module, so the API is loaded only when it is asked for.
        if name[0].isupper() or name in ("decide", "load_rules", "project_facts"):
            from nudges import api

            return getattr(api, name)
        raise AttributeError(f"module 'nudges' has no attribute {name!r}")
