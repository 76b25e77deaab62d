"""Where `git checkout` and `git switch` lead."""

from nudges.shell.layers import Layer

DETACHED = ""
_CREATING = ("-b", "-B", "--create", "--force-create", "--orphan")


def destination(layer: Layer) -> tuple[str, bool] | None:
    """The branch, and whether it could be the name of a file instead. None: no branch that the line shows."""
    if layer.option("--help", "-h", "--patch", "--pathspec-from-file"):
        return None
    if created := [word for name in _CREATING for word in layer.values(name)]:
        return created[-1].text, False
    if layer.option("--detach"):
        return DETACHED, False
    words = layer.operand_words
    divider = layer.option("--")
    if len(words) != 1 or not words[0].literal or (divider and divider.word.start < words[0].start):
        return None
    name = words[0].text
    if name in ("-", "@", "HEAD") or name.startswith((".", ":", "/")) or name.endswith("/") or "*" in name:
        return None
    if layer.option("--track"):
        return name.partition("/")[2] or name, False
    return name, layer.scope == "git checkout" and not divider
