import json
import time

import pytest

from nudges import desk as editor
from nudges.desk import api, delivery
from nudges.desk.status import status

AWKWARD = '-u "$(touch made)" <b>&amp;</b> \\n %s é'


def test_text_reaches_the_notifier_as_its_last_argument_and_the_voice_on_its_input(desk):
    desk.program("notify-send", 'printf "%s\\n" "$@" > "$HOME/shown"')
    assert not any(attempt.failure for attempt in delivery.deliver(AWKWARD, speak=True, system="linux"))
    assert desk.shown[-2:] == ["--", AWKWARD]
    assert desk.lines("spoken") == [AWKWARD]


def test_on_macos_the_script_is_the_same_whatever_the_text(desk):
    desk.program("osascript", 'printf "%s\\n" "$@" > "$HOME/shown"')
    desk.program("say", 'cat > "$HOME/spoken"')
    delivery.deliver("plain", speak=False, system="darwin")
    script = desk.shown[:-1]
    delivery.deliver(AWKWARD, speak=True, system="darwin")
    assert (desk.shown, desk.lines("spoken")) == ([*script, AWKWARD], [AWKWARD])


def test_control_characters_and_voice_commands_are_defused_and_long_text_is_cut(desk):
    delivery.deliver("a\0b\n\x1b[2J\udcff [[[volm 0]] " + "x" * 200_000, speak=True, system="linux")
    assert desk.shown[0].startswith("a b [2J? [[[volm 0]] xx")
    assert len(desk.shown[0]) == delivery.LONGEST + 1
    assert "[[" not in desk.lines("spoken")[0]


@pytest.mark.parametrize("speak", [False, True])
def test_a_nudge_is_spoken_only_when_asked(unattended, speak):
    api.switch("on", True)
    api.switch("speak", speak)
    editor.add_steps("Ship", "Tag")
    unattended.tick(later=901)
    assert unattended.shown == ["Next step for Ship: Tag"]
    assert unattended.lines("spoken") == unattended.shown * speak


def test_a_refusal_is_respected_is_not_counted_and_is_explained(unattended):
    unattended.program("notify-send", "echo No server >&2; exit 1")
    api.switch("on", True)
    editor.add_steps("Ship", "Tag")
    assert [unattended.tick(later=901), unattended.tick(later=902)] == [["refused"], []]
    found = status(time.time() + 1000)
    assert (found["last"]["outcome"], found["delivered_in_last_hour"]) == ("refused", 0)
    done = unattended.scratch.nudges("notifications", "test")
    assert (done.returncode, "No server" in done.stdout) == (1, True)


def test_a_missing_notifier_is_named(desk):
    done = desk.scratch.nudges("notifications", "test", "--json", env={"PATH": "/nowhere"})
    assert done.returncode == 1
    assert "is not on PATH" in json.loads(done.stdout)[0]["failure"]


def test_a_notifier_that_hangs_is_cut_off(desk, monkeypatch):
    desk.program("notify-send", "exec sleep 600")
    hasty = tuple(channel._replace(timeout=0.05) for channel in delivery.CHANNELS["linux"])
    monkeypatch.setitem(delivery.CHANNELS, "linux", hasty)
    assert "did not answer" in delivery.deliver("Hello", speak=False, system="linux")[0].failure
