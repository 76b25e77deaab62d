"""A real notification server, voice and tmux, each private to the test."""

import json
import os
import shutil
import subprocess
import wave
from contextlib import ExitStack, contextmanager

import pytest

from nudges import desk as editor
from nudges.desk import store, tmux
from nudges.desk.situation import terminal_of
from tests.desk.desk import eventually
from tests.desk.window import BLUR, FOCUS, Window
from tests.programs import require

# No service is activated on it, so nothing outlives the test.
BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


@contextmanager
def running(*argv, end=subprocess.Popen.terminate):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(argv, text=True, **pipes) as process:
        try:
            yield process
        finally:
            end(process)


@pytest.fixture
def export(desk, monkeypatch):
    def set_variable(name, value):
        desk.scratch.env[name] = value
        monkeypatch.setenv(name, value)

    return set_variable


@pytest.fixture
def dunst(desk, export):
    """Gives the summaries of all that it has displayed."""
    require("Xvfb", "dbus-run-session", "dbus-send", "dunst", "dunstctl", "notify-send")
    (desk.programs / "notify-send").unlink()
    run = desk.scratch.run

    def summaries():
        run("dunstctl", "close-all", check=True)
        history = json.loads(run("dunstctl", "history", check=True).stdout)["data"][0]
        return [entry["summary"]["data"] for entry in history]

    with ExitStack() as stack:
        display = stack.enter_context(running("Xvfb", "-displayfd", "1", "-nolisten", "tcp"))
        export("DISPLAY", f":{display.stdout.readline().strip()}")
        config = f"--config-file={desk.scratch.write('bus.conf', BUS)}"
        session = ("dbus-run-session", config, "sh", "-c", 'echo "$DBUS_SESSION_BUS_ADDRESS"; read line')
        bus = stack.enter_context(running(*session, end=lambda process: process.stdin.close()))
        export("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        stack.enter_context(running("dunst"))
        eventually(lambda: run("dunstctl", "count").returncode == 0)
        yield summaries


@pytest.fixture
def server(desk, export):
    """A tmux server with one pane, which this process takes for its own."""
    require("tmux")
    name = f"nudges-test-{os.getpid()}"
    # A socket's path has to be short, so it is not under the scratch home.
    command = ("tmux", "-L", name, "-f", os.devnull)

    def ask(*arguments):
        return desk.scratch.run(*command, *arguments, check=True).stdout.strip()

    ask("new-session", "-d", "cat")
    socket = ask("display-message", "-p", "#{socket_path}")
    try:
        export("TMUX", ask("display-message", "-p", "#{socket_path},#{pid},0"))
        export("TMUX_PANE", ask("display-message", "-p", "#{pane_id}"))
        ask.attach = lambda: Window("env", "-u", "TMUX", *command, "attach")
        yield ask
    finally:
        ask("kill-server")
        os.unlink(socket)


def settles(window, focused):
    eventually(lambda: window.text() and tmux.focused(tmux.own_pane()) is focused)


def test_a_waiting_agent_is_shown_and_spoken_once_the_person_has_left_its_pane(desk, dunst, server):
    require("espeak-ng")
    voice = shutil.which("espeak-ng", path=desk.scratch.env["PATH"].partition(os.pathsep)[2])
    desk.program("espeak-ng", f'"{voice}" -w "$HOME/draft.wav" "$@" && mv "$HOME/draft.wav" "$HOME/said.wav"')
    text = "-u <b>café</b> & \\n $HOME in {{ project }}"
    desk.scratch.personal_rules(f"rules: {{agent-waiting: {{after: 100ms, notify: '{text}'}}}}")
    for name in ("on", "speak"):
        store.switch(name, True)
    desk.scratch.env["LC_ALL"] = "C"
    server("set-option", "-s", "focus-events", "on")

    with server.attach() as window:
        settles(window, True)
        desk.hook("claude/Stop")
        assert eventually(lambda: desk.json("notifications")["last"])["outcome"] == "seen"
        assert dunst() == []
        window.type(BLUR)
        settles(window, False)
        desk.hook("claude/Stop")
        eventually((desk.scratch.home / "said.wav").exists)

    assert eventually(dunst) == [text.replace("{{ project }}", "project")]
    with wave.open(str(desk.scratch.home / "said.wav")) as sound:
        assert sound.getnframes() > sound.getframerate()
        assert any(sound.readframes(sound.getnframes()))


def test_tmux_is_believed_only_with_focus_events_and_any_pane_counts_for_a_timer(unattended, server):
    store.switch("on", True)
    editor.start_timer(1500)
    with server.attach() as window:
        eventually(lambda: "focused" in server("list-clients", "-F", "#{client_flags}"))
        assert unattended.json("notifications")["focus"] == "unknown"
        assert unattended.tick() + unattended.tick(later=200) == []

        server("set-option", "-s", "focus-events", "on")
        window.type(FOCUS)
        settles(window, True)
        assert unattended.tick(later=300) == []
        server("new-window", "cat")
        settles(window, False)
        assert unattended.tick(later=400) + unattended.tick(later=491) == []
        window.type(BLUR)
        eventually(lambda: window.text() and tmux.focused(terminal_of(tmux.own_pane())) is False)
        assert [unattended.tick(later=500), unattended.tick(later=591)] == [[], ["notify"]]

    socket, _, pane = tmux.own_pane().rsplit(",", 2)
    assert tmux.focused(f"{socket},1,{pane}") is None, "it is a pane of an earlier server"
    assert tmux.focused(tmux.own_pane() + "99") is None
