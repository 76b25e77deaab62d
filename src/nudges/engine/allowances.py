"""A person's leave to pass a rule that would hold something back.

An allowance is a row that belongs to no session, so that Git's hooks find it too. Its `value` is its kind:

    once      from a terminal, for the next call that the rule would hold back
    time      from a terminal, for `seconds`; meanwhile the rule's programs are not started
    revoked   from a terminal: it ends those before it
    turn      from a prompt; `subject` is the session, and `key` the turn
"""

from collections.abc import Iterator, Sequence

from nudges.engine import features
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.matching.quotations import is_quoted
from nudges.engine.memory import Session
from nudges.model.event import GIT, Event, is_persons_prompt
from nudges.model.fingerprint import fingerprint, masked
from nudges.model.row import Row
from nudges.model.rule import Rule

PHRASE = "nudges allow "
ALL = "*"  # In place of a name: every rule of the project, but none of the person's own.
# Seconds. One that is forgotten must not let something through weeks later.
LONGEST_WAIT = 86400
# Git's hooks cannot always tell whose command they run in, so there an allowance counts only for this long.
IN_GIT_AFTER_A_PROMPT, IN_GIT_AFTER_A_COMMAND = 3600, 600


def from_terminal(rule: str, kind: str, now: float, seconds: float = LONGEST_WAIT) -> Row:
    return Row(now, "", "", "", rule, "allowed", fingerprint(rule, repr(now)), kind, seconds=seconds)


def grant(session: Session, rules: Sequence[Rule]) -> list[str]:
    """Note what a prompt allows. Returns the notes for the user."""
    notes = []
    for name, objection in dict.fromkeys(_asked_for(session.event)):
        if objection:
            notes.append(f"nothing was allowed: {objection}.")
        elif not session.remembers():
            notes.append(f'"{name}" cannot be allowed, since nothing is remembered of this session.')
        elif name in names_of(rules) or session.find(name, "block"):
            session.add_for_all(name, "allowed", session.turn, "turn", subject=session.id)
            notes.append(f'rule "{name}" holds nothing back in this turn.')
        elif " --" in f" {name}":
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
    rows = _rows(rule, session)
    typed = [row for row in rows if row.value == "turn" and _is_in_turn(row, session)]
    given = sorted(_from_terminal(rows), key=lambda row: row.value == "once")
    return next(iter(typed + [row for row in given if _is_open(row, session)]), None)


def is_switched_off(rule: Rule, session: Session) -> bool:
    """Whether its programs are not to be started now."""
    return any(row.value == "time" and _is_open(row, session) for row in _from_terminal(_rows(rule, session)))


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


def _asked_for(event: Event) -> Iterator[tuple[str, str]]:
    """Each name, with the reason if that line does not count. In a group chat anyone may be speaking."""
    if not is_persons_prompt(event) or event.chat == "" or PHRASE not in event.text:
        return
    prompt = event.text.strip("\r\n")
    if prompt.startswith('"') and prompt.endswith('"'):  # As `opencode run` puts it.
        prompt = prompt[1:-1]
    lines = prompt.splitlines()
    for index, line in enumerate(lines):
        words = line.strip().removeprefix("`").removesuffix("`")
        if not words.startswith(PHRASE):
            continue
        name = words.removeprefix(PHRASE).strip(" '\"")
        if event.headless and index:  # A script may have put anyone's text there.
            yield name, "in a headless run, only the prompt's first line can allow"
        elif is_quoted(lines, index):
            yield name, "that line is part of a quotation or of a block of code"
        else:
            yield name, ""


def _rows(rule: Rule, session: Session) -> list[Row]:
    """The allowances that name it, the oldest first."""
    names = dict.fromkeys((rule.name, rule.written_name, *([] if rule.personal else [ALL])))
    rows = [row for name in names for row in session.memory.find("", name, ("allowed",))]
    rows += (row for row in session.added if row.what == "allowed" and row.rule in names)
    return sorted(rows, key=lambda row: row.at)


def _from_terminal(rows: Sequence[Row]) -> list[Row]:
    """Under each name, the latest that has not been revoked."""
    latest: dict[str, Row] = {}
    for row in rows:
        if row.value == "revoked":
            latest.clear()
        elif row.value != "turn":
            latest[row.rule] = row
    return list(latest.values())


def _is_in_turn(row: Row, session: Session) -> bool:
    if session.id:
        return row.subject == session.id and row.key == session.turn
    turns = session.memory.find(row.subject, "", ("turn",))
    is_current = bool(turns) and turns[-1].value == row.key
    return is_current and _may_be_of(row, session.event) and _is_within(IN_GIT_AFTER_A_PROMPT, row, session)


def _may_be_of(row: Row, event: Event) -> bool:
    """Whether Git's hook may be running in a command of the session that the row is from."""
    if event.by != "agent" or (event.started_by and row.agent not in event.started_by):
        return False
    return masked(event.started_by.get(row.agent, "")) in ("", row.subject)


def _is_open(row: Row, session: Session) -> bool:
    if not _is_within(row.seconds, row, session):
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
