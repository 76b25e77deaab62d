"""The `*** Begin Patch` format, which several agents use with OpenAI's models."""

from nudges.model.event import Edit, Hunk

ADD, DELETE, UPDATE = "*** Add File:", "*** Delete File:", "*** Update File:"
MOVE, END_OF_FILE = "*** Move to:", "*** End of File"


class BadPatch(ValueError):
    """The message quotes nothing of the patch."""


def parse_patch(patch: str) -> tuple[Edit, ...]:
    lines = patch.replace("\r\n", "\n").split("\n")
    # Whatever surrounds the markers, such as a heredoc, is not part of the patch.
    begin = next((n for n, line in enumerate(lines) if line.strip() == "*** Begin Patch"), None)
    end = next((n for n in reversed(range(len(lines))) if lines[n].strip() == "*** End Patch"), None)
    if begin is None or end is None or end < begin:
        raise BadPatch("it lacks its Begin Patch or End Patch line")
    sections: list[tuple[str, list[str]]] = []
    for line in lines[begin + 1 : end]:
        # Inside an update, a leading space marks a line of context, whatever the line says.
        in_update = bool(sections) and sections[-1][0].startswith(UPDATE)
        if (line if in_update else line.lstrip()).startswith((ADD, DELETE, UPDATE)):
            sections.append((line.strip(), []))
        elif sections:
            sections[-1][1].append(line)
    if not sections:
        raise BadPatch("it names no file")
    return tuple(edit for header, body in sections for edit in _edits(header, body))


def _edits(header: str, body: list[str]) -> list[Edit]:
    path = header.partition(":")[2].strip()
    if not path:
        raise BadPatch("one of its files has no name")
    if header.startswith(DELETE):
        return [Edit(path, removes=True)]
    if header.startswith(ADD):
        return [Edit(path, "".join(f"{line[1:]}\n" for line in body if line.startswith("+")))]
    if body and body[0].startswith(MOVE) and (new_path := body[0].removeprefix(MOVE).strip()):
        return [Edit(path, removes=True), Edit(new_path, parts=_hunks(body[1:]), moved_from=path)]
    return [Edit(path, parts=_hunks(body))]


def _hunks(body: list[str]) -> tuple[Hunk, ...]:
    hunks: list[Hunk] = []
    anchors: list[str] = []
    lines: list[str] = []
    for line in [*body, "@@"]:
        if not line.startswith(("@@", END_OF_FILE)):
            lines.append(line)
            continue
        while lines and not lines[-1]:
            lines.pop()
        if lines:
            old = tuple(one[1:] for one in lines if not one.startswith("+"))
            new = tuple(one[1:] for one in lines if not one.startswith("-"))
            hunks.append(Hunk(old, new, tuple(anchors), at_end=line.startswith(END_OF_FILE)))
            anchors, lines = [], []
        if line.startswith("@@ ") and line[3:].strip():
            anchors.append(line[3:])
    return tuple(hunks)
