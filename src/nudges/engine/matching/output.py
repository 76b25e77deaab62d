"""Making what a program printed fit to be read by a model or a person."""

import re

ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])"
GAP = "\n[… the middle is left out …]\n"
CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)))
MOST_READ = 200_000  # Characters at either end. Only a few thousand are kept, and cleaning takes time.


def without_escapes(output: str) -> str:
    """Without the codes that colour a terminal's text or move its cursor."""
    if "\x1b" not in output:
        return output
    return re.sub(ESCAPES, "", output)


def plain(output: str) -> str:
    """As a terminal would show it in the end, without colours."""
    # A progress bar draws itself again after each carriage return, and only the last state was ever meant.
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in without_escapes(output).split("\n"))
    return "\n".join(lines).translate(CONTROLS)


def readable(output: str, room: int) -> str:
    """Without colour codes, and with only its start and its end if it has more than `room` bytes."""
    if len(output) > 2 * MOST_READ:
        output = output[:MOST_READ] + GAP + output[-MOST_READ:]
    data = plain(output).strip("\n").rstrip().encode("utf-8", "replace")
    if len(data) <= room:
        return data.decode()
    half = max(1, (room - len(GAP.encode())) // 2)
    return data[:half].decode("utf-8", "ignore") + GAP + data[-half:].decode("utf-8", "ignore")
