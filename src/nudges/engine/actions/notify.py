"""`notify`: a desktop notification. The desk decides when one is due and delivers it, not a verdict."""

from nudges.engine.features import Action

ACTION = Action("advise", deliver=lambda _hits, _session, verdict: verdict)
