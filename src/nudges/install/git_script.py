"""The lines of shell with which one of Git's hooks calls us."""

import shlex

from nudges.agents import program

CHECK = """\
if ! command -v "$nudges_command" >/dev/null 2>&1; then
  echo "nudges is not on PATH, so its {hook} rules were skipped." >&2
  echo "{advice}" >&2
"""
RUN = {
    "pre-commit": """\
else
  "$nudges_command" event pre-commit "$@" || case $? in 126 | 127) ;; 2) exit 2 ;; *) exit 1 ;; esac
fi
""",
    # The refs come on stdin, and the commands after ours need them too. With none, nothing is pushed.
    "pre-push": """\
elif nudges_refs=$(cat) && [ -n "$nudges_refs" ]; then
  printf '%s' "$nudges_refs" | "$nudges_command" event pre-push "$@" ||
    case $? in 126 | 127) ;; 2) exit 2 ;; *) exit 1 ;; esac
  exec <<NUDGES_REFS
$nudges_refs
NUDGES_REFS
fi
""",
}


def lines(hook: str, advice: str, *, committed: bool) -> str:
    choose = f"nudges_command={program.NAME}\n"
    if not committed:  # Editors and other Git clients often run hooks without the shell's PATH.
        pinned = shlex.quote(program.own())
        choose = f'nudges_command={pinned}\n[ -x "$nudges_command" ] || {choose}'
    return choose + CHECK.format(hook=hook, advice=advice) + RUN[hook]
