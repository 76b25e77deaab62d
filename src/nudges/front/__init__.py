"""The first part of every hook, and the only code that is tuned for starting quickly.

It can give two answers: there is nothing to do, or the call has to go on to the engine. It goes by a skip
list that the engine has written, and in any doubt the call goes on. Its modules import nothing slow: not
`re`, `json` or `typing`. The engine shares the tests of literals and paths, so that both mean the same.
"""

ATTUNES = ("claude", "codex", "cursor")  # For these, attunehq/nudge has `nudge AGENT hook`.
# The hook commands of @snevins/nudges, each of which handles its own moment only.
ONE_MOMENT = {
    "stop-hook": "stop",
    "subagent-stop-hook": "subagent-stop",
    "exit-plan-hook": "exit-plan-mode",
    "user-prompt-submit-hook": "prompt",
}
