"""What is different on macOS, as far as Linux can stand in for it."""

import unicodedata

import pytest

from tests.hooked import Hooked
from tests.story import Story, Work


@pytest.mark.parametrize("ignores_case", [True, False])
def test_globs_ignore_case_where_the_file_system_does(inside, ignores_case):
    inside.rules("{use: secrets, rules: {r: {edit: ['Data/*.cs[v]', '!data/free.csv'], block: No.}}}")
    if ignores_case:  # This is what nudges goes by.
        (inside.root / "NUDGES.YAML").symlink_to("nudges.yaml")
    work, shouted = Work(inside), str(inside.root / "DATA/A.CSV").upper()
    verdicts = [work.tell("read", targets=(".ENV",)), work.shell("cat .Env"), work.write("data/A.csv", "")]
    verdicts.append(work.tell("shell", text=f"echo > {shouted}"))
    assert [bool(one.refusal) for one in verdicts] == [ignores_case] * 4
    assert not work.write("DATA/Free.csv", "").refusal


@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
@pytest.mark.parametrize("glob", ["café/*.md", "caf[é]/"])
def test_an_accent_matches_in_either_of_its_forms(forms, glob):
    glob, path = map(unicodedata.normalize, forms, (glob, "café/menu.md"))
    assert Story(f"rules: {{r: {{edit: '{glob}', block: No.}}}}").write(path, "").refusal


@pytest.mark.parametrize("glob", ["tmp/a/*.txt", "tmp/a/", "tmp/a/b.txt"])
def test_a_whole_path_holds_through_a_link(inside, tmp_path, glob):
    (tmp_path / "private (1)/real").mkdir(parents=True), (tmp_path / "tmp").symlink_to("private (1)/real")
    inside.rules(f"rules: {{r: {{read: '/{tmp_path}/{glob}', block: No.}}}}")
    work = Work(inside)
    for path, is_blocked in (("tmp/a", True), ("private (1)/real/a", True), ("private (1)/a", False)):
        assert bool(work.tell("read", targets=(f"{tmp_path}/{path}/b.txt",)).refusal) == is_blocked


@pytest.mark.parametrize(
    "line",
    [
        "echo x >! lock",
        "echo x >>! lock",
        "noglob rm lock",
        "sed -i '' s/a/b/ lock",
        "sed -i .backup -e s/a/b/ lock",
        "sed -I _old s/a/b/ lock",
        "sed -l -i '' s/a/b/ lock",
        "echo | xargs -R 2 -S 999 -o rm lock",
    ],
)
def test_zshs_and_bsds_spellings_are_known(line):
    story = Story("rules: {r: {edit: [lock, .backup, _old, s/a/b], block: No.}}")
    assert story.shell(line).refusal == "nudges (r): No.\nlock"


@pytest.mark.parametrize("was_in_use", [True, False])
def test_the_journal_works_where_sqlite_cannot_share_memory(scratch, was_in_use):
    agent = Hooked(scratch, "rules: {r: {shell: make, hint: Hi., max: 2}}")
    replies = [agent.intend("make")] if was_in_use else []
    # SQLite does not follow a link, so it cannot open its file of shared memory.
    (scratch.root / ".git/nudges").mkdir(exist_ok=True)
    (scratch.root / ".git/nudges/journal.sqlite-shm").symlink_to("nowhere")
    replies += [agent.intend("make") for _ in range(3 - was_in_use)]
    assert [(reply.context, reply.shown) for reply in replies] == [("Hi.", ""), ("Hi.", ""), ("", "")]
    assert scratch.nudges("log", check=True).stdout.count("hint") == 2
