"""A person's leave to pass a rule that would hold something back.

An allowance is a row that belongs to no session, so that Git's hooks find it too. Its `value` is its kind:

    once      from a terminal, for the next call that the rule would hold back
    time      from a terminal, for `seconds`
    revoked   from a terminal: it ends those before it
    turn      from a prompt; `subject` is the session, and `key` the turn
"""

from collections.abc import Iterator, Sequence

from nudges.engine import features
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.memory import Session
from nudges.model.event import GIT, Event, is_persons_prompt
from nudges.model.fingerprint import fingerprint
from nudges.model.row import Row
from nudges.model.rule import Rule

PHRASE = "nudges allow "
# Seconds. One that is forgotten must not let something through weeks later.
LONGEST_WAIT = 86400
# Git's hooks cannot tell whose command they run in, so there an agent's allowance counts for this long.
IN_GIT_AFTER_A_PROMPT, IN_GIT_AFTER_A_COMMAND = 3600, 600


def from_terminal(rule: str, kind: str, now: float, seconds: float = LONGEST_WAIT) -> Row:
    return Row(now, "", "", "", rule, "allowed", fingerprint(rule, repr(now)), kind, seconds=seconds)


def grant(session: Session, rules: Sequence[Rule]) -> list[str]:
    """Note what a prompt allows. Returns the notes for the user."""
    notes = []
    for name in dict.fromkeys(_asked_for(session.event)):
        if not session.remembers():
            notes.append(f'"{name}" cannot be allowed, since nothing is remembered of this session.')
        elif name in names_of(rules) or session.find(name, "block"):
            session.add_for_all(name, "allowed", session.turn, "turn", subject=session.id)
            notes.append(f'rule "{name}" holds nothing back in this turn.')
        elif " --" in name:
            notes.append("nothing was allowed: a prompt allows for its turn, and takes no options.")
        else:
            notes.append(f'nothing was allowed: no rule that blocks is called "{printable(clip(name))}".')
    return notes


def names_of(rules: Sequence[Rule]) -> list[str]:
    """A name as it is written in its file stands for the rules of that name in every package and checkout."""
    names = (
        name for rule in rules if features.can_be_allowed(rule) for name in (rule.name, rule.written_name)
    )
    return list(dict.fromkeys(names))


def find(rule: Rule, session: Session) -> Row | None:
    """The allowance that covers this event. One for a single call is the last to be used."""
    names = dict.fromkeys((rule.name, rule.written_name))
    rows = [row for name in names for row in session.memory.find("", name, ("allowed",))]
    rows += (row for row in session.added if row.what == "allowed" and row.rule in names)
    rows.sort(key=lambda row: row.at)
    typed = [row for row in rows if row.value == "turn" and _is_in_turn(row, session)]
    latest = [row for row in rows if row.value != "turn"][-1:]
    return next(iter(typed + [row for row in latest if _is_open(row, session)]), None)


def use(allowance: Row, rule: Rule, session: Session) -> str:
    """Note that it has let the event pass. Returns the note for the user, if this is news."""
    event = session.event
    is_news = not _uses(allowance, session)
    if allowance.value == "once":
        session.add_for_all(allowance.rule, "spent", allowance.key, event.kind, subject=_call(session))
        if not is_news:  # It is the same call, after it has run or in Git's hook.
            return ""
    is_news = is_news and not session.find(rule.name, "overridden", key=allowance.key)
    session.add(rule.name, "overridden", allowance.key, allowance.value)
    return f'rule "{rule.name}" let this pass, as you allowed.' if is_news else ""


def _asked_for(event: Event) -> Iterator[str]:
    """Only a person can ask, and in a group chat anyone may be speaking."""
    if not is_persons_prompt(event) or event.chat == "":
        return
    for line in event.text.splitlines():
        # `opencode run` puts a prompt in double quotes.
        if (words := line.strip().strip('`"')).startswith(PHRASE):
            yield words.removeprefix(PHRASE).strip(" '\"")


def _is_in_turn(row: Row, session: Session) -> bool:
    if session.id:
        return row.subject == session.id and row.key == session.turn
    turns = session.memory.find(row.subject, "", ("turn",))
    is_current = bool(turns) and turns[-1].value == row.key
    return is_current and session.event.by == "agent" and _is_within(IN_GIT_AFTER_A_PROMPT, row, session)


def _is_open(row: Row, session: Session) -> bool:
    if row.value == "revoked" or not _is_within(row.seconds, row, session):
        return False
    event, uses = session.event, _uses(row, session)
    if not uses:
        return True
    if event.after:
        return uses[0].subject == _call(session) and len(uses) == 1
    is_its_hook = uses[0].value == "shell" and event.kind in GIT and event.by == "agent"
    is_first = all(one.value != event.kind for one in uses)
    return is_its_hook and is_first and _is_within(IN_GIT_AFTER_A_COMMAND, uses[0], session)


def _uses(row: Row, session: Session) -> list[Row]:
    return session.memory.find("", row.rule, ("spent",), row.key)


def _is_within(seconds: float, row: Row, session: Session) -> bool:
    return 0 <= session.event.at - row.at < seconds


def _call(session: Session) -> str:
    return fingerprint(session.id, session.event.call or session.event.text)
