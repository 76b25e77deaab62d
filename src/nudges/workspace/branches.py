"""What a repository says of its branches."""

from nudges.engine.facts import Repository
from nudges.workspace.git import answer

USUAL_DEFAULTS = ("main", "master")
SETTINGS = r"^(push\.default|remote\.(pushdefault|.*\.(push|mirror))|branch\..*\.(merge|remote|pushremote))$"


def read(checkout: str) -> Repository:
    remotes = [f"refs/remotes/*/{name}" for name in ("HEAD", *USUAL_DEFAULTS)]
    listed = answer(checkout, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", *remotes)
    refs = dict(line.partition(" ")[::2] for line in listed.splitlines())
    own = tuple(ref.removeprefix("refs/heads/") for ref in refs if ref.startswith("refs/heads/"))
    # Only a clone knows its remote's default branch for certain.
    defaults = [_on_remote(target) for target in refs.values() if target.startswith("refs/remotes/")]
    known = {*own, *(_on_remote(ref) for ref in refs if ref.startswith("refs/remotes/"))}
    entries = answer(checkout, "config", "-z", "--get-regexp", SETTINGS).split("\0")
    return Repository(
        own,
        tuple(defaults or filter(known.__contains__, USUAL_DEFAULTS)),
        tuple(entry.partition("\n")[::2] for entry in entries if entry),
    )


def _on_remote(ref: str) -> str:
    return ref.split("/", 3)[-1]
