"""Whether an agent's own run of a command that `needs` names counts as a pass."""

from collections.abc import Sequence

from nudges.engine import changes
from nudges.engine.changes import Pass, Seen
from nudges.engine.context import Context
from nudges.engine.facts import Facts
from nudges.engine.folders import needed_runs
from nudges.engine.matching.commands import Found, Shell
from nudges.engine.matching.patterns import match_places
from nudges.model.fingerprint import fingerprint
from nudges.model.row import CHANGED_AFTER_RUN, CHANGED_DURING_RUN
from nudges.model.rule import Rule, Trigger
from nudges.shell import effects
from nudges.shell.commands import Command
from nudges.shell.programs import IDLE_OPTIONS, ONLOOKERS

# Options by which common test runners and build tools pick a part of their work, or only pretend.
NARROWING = (
    *("-k", "-m", "-n", "-t", "-p", "-run", "--lf", "--last-failed", "--deselect", "--ignore"),
    *("--filter", "--grep", "--package", "--workspace", "--testNamePattern", "--changed", "--dry-run"),
)
STASHING = ("git stash", "git stash push", "git stash save")
SHOWING_A_STASH = ("git stash list", "git stash show")


def with_run(rule: Rule, context: Context, shell: Shell, own: Sequence[Seen]) -> list[Seen | Pass]:
    """The line's `own` changes and how its needed run went, in the order in which they are to be recorded."""
    event = context.event
    runs = [
        one for one in needed_runs(rule, context) if _is_a_run(one, shell) and not _is_narrower(one, rule)
    ]
    call = fingerprint(event.subagent_id, event.call or shell.text)
    if not event.after:
        return [Seen("started", value=call)] if runs else []
    if not runs:
        is_elsewhere = not any(needed_runs(rule, context)) and changes.record(rule, context.session)
        return [*own, Seen("elsewhere")] if is_elsewhere else [*own]
    shown = [run.command for run in runs if shell.shows_status(run)]
    if not shown or event.succeeded is None:
        return [*own, Seen("hidden")]
    if not event.succeeded:
        return [*own, Seen("failed")]
    return _with_pass(rule, context, shell, own, shown, call)


def _with_pass(
    rule: Rule, context: Context, shell: Shell, own: Sequence[Seen], runs: Sequence[Command | None], call: str
) -> list[Seen | Pass]:
    """The runs have succeeded. A change that is recorded before the pass counts as tested."""
    assert rule.changed
    facts, rows = context.facts, changes.record(rule, context.session)
    starts = (n for n, row in enumerate(rows) if row.what == "started" and row.value == call)
    began = max(starts, default=len(rows))
    meanwhile = {
        file.path: file.digest for files in changes.followed(rule) for file in facts.written_meanwhile(files)
    }
    paths = {row.subject for row in rows if row.what == "changed"}.union(one.path for one in own)
    unchecked = _outside_its_checkouts(paths, runs, facts)
    passed = Pass(began, unchecked, tuple((changes.pending(rows, facts) | meanwhile).items()))

    written = changes.matching(rule.changed, (one.path for one in own), facts)
    why = _not_before(rule.changed, shell, runs[-1], facts) if written else ""
    if why == CHANGED_AFTER_RUN:
        return [passed, *own, Seen(why)]
    # A file that changes during one run after another is that run's own output, and could never be tested.
    outputs = {row.subject for row in rows if row.what == CHANGED_DURING_RUN}
    if why and not all(place.path in outputs for place in written):
        return [passed, *own, *(Seen(why, place.path) for place in written)]

    still_open = [one for one in own if one.path in meanwhile or one.path in unchecked]
    seen: list[Seen | Pass] = [*own, passed, *still_open]
    if not paths.isdisjoint(meanwhile) or any(row.what == "changed" for row in rows[began:]):
        seen.append(Seen(CHANGED_DURING_RUN))
    return seen


def passes_for_commit(rule: Rule, context: Context, seen: Sequence[Seen | Pass]) -> bool:
    """Whether a run has passed on all the rule's files as they are now."""
    if not (rule.changed and seen and isinstance(seen[-1], Pass)) or seen[-1].unchecked:
        return False
    meanwhile = (file.path for file in context.facts.written_meanwhile(rule.changed))
    return not changes.matching(rule.changed, meanwhile, context.facts)


def _outside_its_checkouts(paths: set[str], runs: Sequence[Command | None], facts: Facts) -> frozenset[str]:
    """A run in a submodule says nothing of the project around it."""
    folders = (facts.places(run.folder if run else ".")[-1].path for run in runs)
    checkouts = {facts.checkout_of(folder.rstrip("/")) for folder in folders}
    inner = {
        one for one in checkouts if one != facts.checkout_of(facts.area.root) and facts.area.contains(one)
    }
    if inner != checkouts:
        return frozenset()
    return frozenset(path for path in paths if not any(path.startswith(f"{one}/") for one in inner))


def _is_a_run(found: Found, shell: Shell) -> bool:
    """Not `pytest --version`, unless the rule asks for just that, and not a run with the changes stashed."""
    if (run := found.command) is None:
        return True
    if run.innermost.option(*(option for option in IDLE_OPTIONS if option not in found.pattern.source)):
        return False
    earlier = (command.innermost.scope for command in shell.line.commands if command.place < run.place)
    stashes = [scope for scope in earlier if scope.startswith("git stash") and scope not in SHOWING_A_STASH]
    return not stashes or stashes[-1] not in STASHING


def _is_narrower(found: Found, rule: Rule) -> bool:
    """Whether the agent's run may do less than the rule's own program, as one on a single test file does.

    Only a rule with a program can afford the doubt: all that it costs is a second run.
    """
    if rule.run is None or found.command is None or found.pattern.words is None:
        return False
    run, named = found.command.innermost, f"{found.pattern.source} {rule.run.source}".split()
    further = (operand for operand in run.operands[run.subcommands :] if operand.text not in named)
    narrowing = (option for option in run.options if option.text in NARROWING and option.text not in named)
    return any(further) or any(narrowing)


def _not_before(changed: Trigger, shell: Shell, run: Command | None, facts: Facts) -> str:
    """For a line during which files changed: why that may not have been before its needed run."""
    if run is None:
        return ""
    writers = [one.command for one in shell.targets if match_places(changed, facts.places(one.path))]
    if writers:
        return CHANGED_AFTER_RUN if any(writer.place > run.place for writer in writers) else ""
    later = (command.innermost for command in shell.line.commands if command.place > run.place)
    if not all(layer.scope in ONLOOKERS or layer.prints_files for layer in later):
        return CHANGED_AFTER_RUN
    earlier = (command for command in shell.line.commands if command.place < run.place)
    redirected = (one for one in shell.line.redirections if one.command.place < run.place)
    may_write = not all(map(effects.is_reader, earlier)) or effects.any_to_a_file(redirected)
    return "" if may_write else CHANGED_DURING_RUN
