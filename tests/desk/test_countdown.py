"""The foreground timer, on a real terminal."""

import re
import signal
import time

import pytest

from nudges import desk as editor
from nudges.desk import bus, countdown, focus, store
from nudges.desk.situation import Timer
from nudges.desk.terminal import BORROW, RETURN
from tests.desk.desk import eventually
from tests.desk.window import BLUR, FOCUS, Window
from tests.scratch import NUDGES


def heard():
    return [report.focused for report in focus.reports()]


def test_the_terminals_focus_reports_feed_the_bus_until_the_timer_ends(desk):
    with Window(NUDGES, "timer", "25m") as window:
        window.expect("q cancel")
        assert heard() == []
        window.type(BLUR)
        eventually(lambda: heard() == [False])
        window.type("\x1b[1;5d" + FOCUS[:2])  # Another key's sequence, and then half a report.
        window.expect("q cancel", window.text().count("q cancel") + 1)
        window.type(FOCUS[2:])
        eventually(lambda: heard() == [True])
        window.type("q")
        window.expect("was stopped")
    assert heard() == []


@pytest.mark.parametrize(
    ("length", "ending", "last_words", "goes_on"),
    [
        pytest.param("1s", lambda window: None, "Time is up.", False, id="finished"),
        pytest.param("25m", lambda window: window.type("\x03"), "stopped with", False, id="interrupted"),
        pytest.param(
            "25m", lambda window: window.process.terminate(), "stopped with", False, id="terminated"
        ),
        pytest.param("25m", lambda window: editor.stop_timer(), "was stopped.", False, id="from elsewhere"),
        pytest.param("25m", lambda window: window.type("d"), "left, until", True, id="detached"),
    ],
)
def test_the_terminal_is_restored_however_it_ends(desk, length, ending, last_words, goes_on):
    with Window(NUDGES, "timer", length) as window:
        window.expect(BORROW)
        ending(window)
        window.expect(last_words)
        assert window.process.wait() == 0
        assert window.text().rindex(RETURN) > window.text().rindex(BORROW)
        assert window.settings() == window.first_settings
    assert bool(bus.running_timer(time.time())) == goes_on


@pytest.mark.parametrize(("report", "shown"), [(FOCUS, []), (BLUR, ["Time is up."])])
def test_its_end_is_announced_only_if_the_terminal_has_lost_focus(desk, report, shown):
    store.switch("on", True)
    with Window(NUDGES, "timer", "4s") as window:
        window.expect("q cancel")
        window.type(report)
        window.expect("Time is up")
    desk.tick()
    eventually(lambda: not desk.waiters())
    assert desk.shown == shown


def test_the_terminal_is_given_back_while_it_is_suspended(desk):
    with Window("sh", "-mc", '"$0" timer 25m; echo At the prompt; read line; fg', NUDGES) as window:
        window.expect(BORROW)
        window.type("\x1a")
        window.expect("At the prompt")
        assert (RETURN in window.text(), window.settings()) == (True, window.first_settings)
        window.type("\n")
        window.expect(BORROW, 2)
        window.type("q")
        window.expect("stopped with")
        assert window.process.wait() == 0


def test_closing_the_window_cancels_the_timer(desk):
    with Window(NUDGES, "timer", "25m") as window:
        window.expect(BORROW)
        window.process.send_signal(signal.SIGHUP)
        window.process.wait()
    assert bus.running_timer(time.time()) is None


def test_without_a_terminal_it_detaches_and_writes_no_control_code(desk):
    output = desk.run("timer", "25m")
    assert ("left, until" in output, "\x1b" in output) == (True, False)


@pytest.mark.parametrize("columns", [4, 30, 36, 80, 300])
def test_the_line_never_wraps(columns):
    for now in (0, 3599.5, 7200):
        assert 0 < len(re.sub("\x1b.*?m", "", countdown.line(Timer(0, 7200), now, columns))) < columns
