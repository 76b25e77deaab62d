"""`role`, `by`, `harness` and `scope`: who the event comes from."""

from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit


def judge(hit: Hit, context: Context) -> Hit | str:
    rule, event = hit.rule, context.event
    if rule.role not in ("", event.role):
        return f"role is {event.role}, not {rule.role}"
    if rule.by not in ("", event.by):
        return f"by is {event.by}, not {rule.by}"
    if rule.harness and event.agent not in rule.harness:
        return f"harness is {event.agent or 'not given'}, not {' or '.join(rule.harness)}"
    if rule.scope and event.chat is not None and not _in_scope(event.chat, rule.scope):
        return "this chat is outside its scope"
    return hit


def _in_scope(chat: str, scope: tuple[str, ...]) -> bool:
    return chat.startswith("dm:") and ("dm:*" in scope or chat.lower() in (one.lower() for one in scope))


CONDITION = Condition(judge)
