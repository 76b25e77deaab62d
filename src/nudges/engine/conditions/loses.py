"""`loses`: what a command or an edit would destroy."""

from collections.abc import Iterator, Sequence

from nudges.engine import losses
from nudges.engine.context import Context
from nudges.engine.features import Condition, Interest
from nudges.engine.folders import matching_commands
from nudges.engine.hit import Hit, on_file
from nudges.engine.losses.files import IGNORED, UNRECOVERABLE, Loss
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.matching.patterns import match_places
from nudges.engine.wording import some_of
from nudges.front.literals import SHELL_WRITE
from nudges.model.rule import Rule

NAMES_SHOWN = 5
NO_LOSS = "it would lose nothing of the kind that `loses` names"


def judge(hit: Hit, context: Context) -> Hit | str:
    """A rule on `edit` has been judged already, by `of_files`."""
    rule, shell = hit.rule, context.shell
    if hit.files or shell is None:
        return hit
    for found in matching_commands(rule, context):
        all_losses = losses.of_command(found.command, shell, context.facts) if found.command else []
        if meeting := _meeting(rule, all_losses):
            command = clip(shell.quote(found))
            names = [_label(loss, context) for loss in meeting if loss.path]
            listed = f"\nIt would lose: {some_of(list(dict.fromkeys(names)), NAMES_SHOWN)}" if names else ""
            return Hit(rule, found.groups, f"  {command}{listed}", summary=command)
    return NO_LOSS


def of_files(rule: Rule, context: Context) -> Iterator[Hit]:
    """For a rule on `edit`: each of its files that would be lost. Since it names them, ignored ones count."""
    facts, found = context.facts, context.shared(_of_event)
    doomed = {loss.path for loss in found}
    named = [loss._replace(kind=UNRECOVERABLE) if loss.kind == IGNORED else loss for loss in found]
    for loss in _meeting(rule, named):
        for trigger in rule.on("edit"):
            matched = match_places(trigger, facts.places(loss.path))
            if matched and not _has_a_copy(loss.path, doomed, context):
                yield on_file(rule, *matched)


def listens(rule: Rule) -> Iterator[Interest]:
    if rule.on("edit"):
        yield SHELL_WRITE, (losses.MARKS,)


def _of_event(context: Context) -> list[Loss]:
    if context.event.after:
        return []
    if context.shell:
        return losses.of_line(context.shell, context.facts)
    return list(losses.of_edits(context.event.edits, context.facts))


def _meeting(rule: Rule, found: Sequence[Loss]) -> list[Loss]:
    kinds = {kind for value in rule.loses for kind in losses.MEETING[value]}
    return [loss for loss in dict.fromkeys(found) if loss.kind in kinds]


def _has_a_copy(path: str, doomed: set[str], context: Context) -> bool:
    """Whether a file that stays has the same content: `.env.bak` beside it, or a worktree's original.

    A link to a file that goes is no copy.
    """
    facts, (folder, _, name) = context.facts, path.rpartition("/")
    others = [f"{folder}/{one}" for one in facts.names_in(f"{folder}/") if name in one or one in name]
    others.append(facts.checkout_of(facts.here()) + path.removeprefix(facts.checkout_of(folder)))
    staying = (other for other in others if doomed.isdisjoint(one.path for one in facts.places(other)))
    return facts.is_file(path) and any(facts.digest_of(other) == facts.digest_of(path) for other in staying)


def _label(loss: Loss, context: Context) -> str:
    return printable(context.facts.place(loss.path).label if "/" in loss.path else loss.path)


CONDITION = Condition(judge, listens)
