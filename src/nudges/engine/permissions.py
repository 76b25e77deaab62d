"""An agent applies its own permissions to a command as a hook has left it. No change may get past them."""

from nudges.engine.context import Context
from nudges.engine.facts import Permission
from nudges.engine.matching.commands import Shell
from nudges.engine.matching.excerpts import clip


def evaded(changed: str, context: Context) -> Permission | None:
    """One that denies the command as it came, or that asks about it and not about the changed one."""
    event = context.event
    before = _deciding(Shell(event.text, language=event.language), context)
    if denying := [one for one in before if one.decision == "deny"]:
        return denying[0]
    after = {one.source for one in _deciding(Shell(changed, language=event.language), context)}
    return next((one for one in before if one.decision == "ask" and one.source not in after), None)


def denial(permission: Permission) -> str:
    """For the model. It names no other command, since that would be a way around the denial."""
    return f"The user's settings deny this command, by `{clip(permission.source)}`."


def _deciding(shell: Shell, context: Context) -> list[Permission]:
    if not (permissions := context.facts.permissions()):
        return []
    last_matches = (
        next((one for one in reversed(permissions) if one.matches(text)), None) for text in shell.spellings()
    )
    return [one for one in last_matches if one]
