"""`pushes`: the branches of the remote that a push changes, whatever the command calls them."""

from collections.abc import Iterator
from itertools import pairwise

from nudges.engine import branches
from nudges.engine.context import Context
from nudges.engine.facts import Repository
from nudges.engine.features import Condition
from nudges.engine.hit import Hit
from nudges.shell.layers import Layer

HEADS = "refs/heads/"
EVERY_BRANCH = f"{HEADS}*"


def judge(hit: Hit, context: Context) -> Hit | str:
    assert hit.rule.pushes
    facts = context.facts
    refs = [("", ref) for ref in facts.pushed()]
    for command, folder, branch in branches.of_commands(hit.rule, context):
        if command.innermost.scope == "git push":
            pairs = pushed(command.innermost, branch, facts.repository(folder))
            refs += ((folder, ref) for _, ref in pairs)
    names = [(folder, ref.removeprefix(HEADS)) for folder, ref in refs if ref.startswith(HEADS)]
    if any(branches.matches(hit.rule.pushes, name, folder, facts) for folder, name in names):
        return hit
    if not names:
        return "it shows no branch that it pushes to"
    return f"it pushes to {names[0][1]}, which does not match"


def remote_of(push: Layer, branch: str | None, repository: Repository) -> str:
    choices = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
    configured = filter(None, map(dict(repository.settings).get, choices))
    return push.operand_words[0].text if push.operand_words else next(configured, "origin")


def pushed(push: Layer, branch: str | None, repository: Repository) -> Iterator[tuple[str, str]]:
    """Each source with the remote's ref, as git-push(1) has it. One that is deleted has no source.

    A refspec that is hidden in a variable matches no branch.
    """
    settings, remote = dict(repository.settings), remote_of(push, branch, repository)
    words = [word.text for word in push.operand_words]
    configured = [value for key, value in repository.settings if key == f"remote.{remote}.push"]
    style = settings.get("push.default")

    def destination(source: str) -> str:
        """For a refspec with no colon."""
        if source in ("HEAD", "@"):
            return branch or ""
        name = _full(source).removeprefix(HEADS)
        mapped = (to for spec in configured for one, to in _expanded(spec, repository) if one == HEADS + name)
        upstream = settings.get(f"branch.{name}.merge") if style in ("upstream", "tracking") else None
        return next(mapped, None) or upstream or source

    specs = [word for before, word in pairwise(words) if "tag" not in (before, word)]
    if push.option("--all", "--branches", "--mirror") or settings.get(f"remote.{remote}.mirror") == "true":
        specs = [EVERY_BRANCH]
    elif not (words[1:] or push.option("--tags")):
        specs = configured or _default_specs(style, branch)
    for spec in specs:
        for source, to in _expanded(spec, repository):
            yield (
                ("", _full(source)) if push.option("--delete") else (source, _full(to or destination(source)))
            )


def _default_specs(style: str | None, branch: str | None) -> list[str]:
    """`style` is the setting push.default."""
    if style == "matching":
        return [":"]
    return [branch] if branch and style != "nothing" else []


def _expanded(spec: str, repository: Repository) -> list[tuple[str, str]]:
    """Each source with its destination, which is empty if the refspec gives none."""
    spec = spec.removeprefix("+")
    source, _, to = (EVERY_BRANCH if spec == ":" else spec).partition(":")
    if "*" not in source:
        return [(source, to)]
    start, _, end = source.partition("*")
    refs = [
        ref for name in repository.branches if (ref := HEADS + name).startswith(start) and ref.endswith(end)
    ]
    return [(ref, (to or source).replace("*", ref.removeprefix(start).removesuffix(end))) for ref in refs]


def _full(name: str) -> str:
    return name if name.startswith("refs/") else HEADS + name.removeprefix("heads/")


CONDITION = Condition(judge)
