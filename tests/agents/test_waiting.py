"""When the real agents count as waiting, most of it in their own terminal interfaces."""

import json

import pytest

from tests.agents.rig import refuse, shell
from tests.agents.rig.agent import add_to_json
from tests.install.files import trust_in_codex
from tests.scratch import BIN, Scratch

RULE = "rules: {agent-waiting: {after: 1s, run: [touch, CALLED]}}"
# For each agent: its command, and a text that shows that it takes a prompt.
INTERFACES = {
    "claude": ("claude --permission-mode manual", "for shortcuts"),
    "copilot": ("copilot", "scripted"),
    "opencode": ("opencode", "Ask anything"),
}
PERSON = """
set -e
# A server of its own, since tests run side by side. The path is short enough for a socket.
TMUX_TMPDIR=$(mktemp -d /tmp/tmux-test-XXXXXX)
export TMUX_TMPDIR
trap 'tmux kill-server || true; rm -rf "$TMUX_TMPDIR"' EXIT
shows() { tmux capture-pane -p | grep -q "$1"; }
await() {
  for _ in $(seq 300); do "$@" && return; sleep 0.3; done
  echo "Never came true: $*"; tmux capture-pane -p; exit 1
}
tmux new-session -d -x 120 -y 40 "$1"
await shows "$2"
sleep 3
tmux send-keys 'my prompt'
await shows 'my prompt'
sleep 1
tmux send-keys Enter
"""


def agents(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)


@pytest.fixture
def user(agent, project, home):
    user = Scratch(project, home, git=False)
    user.write(home / ".config/nudges/nudges.yaml", RULE.replace("CALLED", json.dumps(str(home / "called"))))
    user.nudges("init", f"--{agent.name}", check=True)
    user.nudges("notifications", "on", check=True)
    return user


def in_a_terminal(agent, user, script, then):
    """Type a prompt, and go on with the shell script `then`. Returns what that printed."""
    if agent.name == "claude":
        answers = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
        add_to_json(user.home / ".claude.json", **answers)
    argv = ["sh", "-c", PERSON + then, "person", *INTERFACES[agent.name]]
    run = agent.command(argv, user.root, home=user.home, script=script, path=[BIN])
    assert run.exit_code == 0, run.stdout + run.stderr
    return run.stdout


@agents("claude", "copilot", "opencode")
def test_a_turn_that_died_of_an_error_is_a_wait(agent, user):
    screen = in_a_terminal(agent, user, [refuse()] * 9, "await test -e ~/called; tmux capture-pane -p")
    assert "The script refuses" in screen


@agents("claude", "copilot")
def test_an_approved_command_is_no_wait_but_the_stop_after_it_is(agent, user):
    user.nudges("notifications", "mute", check=True)
    script = [shell("touch started; until test -e enough; do sleep 1; done")]
    then = """
    await shows 'Do you want to'
    sleep 8  # Claude Code announces a question only after six seconds.
    tmux send-keys Enter
    await test -e started
    nudges notifications unmute; nudges tick; nudges notifications status
    test ! -e ~/called
    touch enough
    await test -e ~/called
    """
    assert "held: the agent was running a command" in in_a_terminal(agent, user, script, then)


@agents("claude", "codex", "gemini", "copilot")
def test_the_end_of_a_session_ends_its_wait(agent, user):
    options = {}
    if agent.name == "codex":
        trust_in_codex(user.home, None, user.root / ".codex/hooks.json")
        options = {"trust_hooks": False}
    agent.run(user.root, "go", home=user.home, path=[BIN], **options)
    # The stop has made the folder.
    assert list((user.home / ".local/state/nudges/desk/waiting").iterdir()) == []
