"""A damaged or enormous transcript is counted and skipped, in bounded memory."""

import json
import os
import random
import sys

import pytest

from nudges.agents.transcripts.lines import Reading
from nudges.cli.replay import sessions
from nudges.cli.replay.run import Replay
from nudges.projects.project import discover
from nudges.rules.load import load
from tests.replay.record import RECORDED
from tests.replay.transcripts import Claude, Codex
from tests.scratch import NUDGES

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "20"))
ODD = [
    *(None, True, 0, -1, 10**30, 1.5, float("nan"), [], {}, [[]], [None], [{}], {"type": []}),
    *("", " ", "\0", "\udc80", "/", "~/", "..", "\n", "$(", "*** Begin Patch\n*** End Patch", "exec", "Bash"),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59Z", "2001-01-01", "tools.exec_command(", "tools.x()"),
]
# Linux counts in kilobytes, macOS in bytes.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))
"""


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def damaged(lines, dice):
    for line in lines:
        entry, roll = json.loads(line), dice.random()
        if roll < 0.4:
            holder, key = dice.choice(list(slots(entry)))
            old = holder[key]
            holder[key] = (
                old[: dice.randrange(len(old))]
                if roll < 0.1 and old and isinstance(old, str)
                else dice.choice(ODD)
            )
        yield (
            dice.choice([line[: len(line) // 2], dice.choice(lines), ""]) if roll > 0.9 else json.dumps(entry)
        )


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_no_damage_stops_a_replay(inside, agent):
    inside.rules((RECORDED / "rules.yaml").read_text())
    rules, fired = load(discover()).rules, 0
    sources = [path.read_text().splitlines() for path in sorted((RECORDED / agent).rglob("*.jsonl"))]
    for seed in range(ROUNDS):
        dice = random.Random(seed)
        for number, lines in enumerate(sources):
            inside.write(f"damaged/{number}.jsonl", "\n".join(damaged(lines, dice)))
        run = Replay(rules, str(inside.root))
        for session in sessions.grouped(sessions.named([inside.root / "damaged"], Reading())):
            run.play(session, Reading())
        fired += sum(figures.fired for figures in run.tally.rules.values())
    assert fired > 5 * ROUNDS


def test_bad_lines_are_counted_and_the_rest_is_judged(inside, report, nudges):
    inside.rules("rules: {wipe: {shell: rm, block: No.}}")
    session = Claude(inside).shell("rm a").line(type="from-the-future")
    session.lines += ["[1]", "", "\0" * 9, "[" * 50_000, f'{{"n": {"9" * 5000}}}', "x" * (5 << 20)]
    session.shell("rm b").lines.append('{"type": "assistant", "mess')
    session.save()
    found = report("replay")

    assert found["rules"]["wipe"]["fired"] == 2
    assert found["skipped_lines"] == {"broken": 5, "oversized": 1, "unknown": 1}
    assert "5 lines cut off or not JSON." in nudges("replay").stdout


def one_huge_line(scratch, file):
    file.write('{"type": "user", "text": "')
    file.writelines("x" * (1 << 20) for _ in range(200))
    file.write('"}\n')


def many_containers(scratch, file):
    file.write(f'{{"type": "user", "list": [{"[[[[]]]]," * 460_000}0]}}\n')


def large_files_with_no_answer(scratch, file):
    for number in range(60):
        session = Claude(scratch)
        session.use("Write", file_path=f"{number}.txt", content="😀" + "x" * (1 << 20))
        file.write(f"{session.lines[0]}\n")


def large_results_behind_a_call_with_no_answer(scratch, file):
    session = Claude(scratch)
    session.use("Agent", prompt="Never ends.")
    for number in range(50):
        session.write(f"{number}.txt", "new", before="😀" + "x" * (1 << 20))
    file.writelines(f"{line}\n" for line in session.lines)


def one_dense_script(scratch, _file):
    Codex(scratch).begin().script("a;" * 130_000).script("a;" * 32_000).save()


def one_huge_command(scratch, file):
    file.writelines(f"{line}\n" for line in Claude(scratch).shell("a;" * 1_500_000 + "rm").lines)


@pytest.mark.parametrize(
    "fill",
    [
        one_huge_line,
        many_containers,
        large_files_with_no_answer,
        large_results_behind_a_call_with_no_answer,
        one_dense_script,
        one_huge_command,
    ],
)
def test_memory_stays_under_150_mb(scratch, fill):
    scratch.rules("rules: {wipe: {shell: rm, block: No.}}")
    path = Claude(scratch).prompt("Go.").save()
    with path.open("a") as file:
        fill(scratch, file)
        file.writelines(f"{line}\n" for line in Claude(scratch).shell("rm last").lines)
    *shown, megabytes = scratch.run(sys.executable, "-c", PEAK, NUDGES, "replay", check=True).stdout.split(
        "\n"
    )[:-1]
    path.unlink()
    assert "rm last" in "".join(shown)
    assert int(megabytes) < 150
