import pytest

from tests.story import Story, Work


@pytest.fixture
def work(inside):
    inside.rules("rules: {r: {shell: psql, hint: {file: docs/db.md}}, other: {shell: psql, hint: Other.}}")
    return lambda: Work(inside).tell("shell", text="psql")


def test_the_text_is_the_files_as_it_is_now_with_nothing_filled_in(inside, work):
    for text in ("Use {{ plurals }}.", "Changed."):
        inside.write("guide.md", f"{text}\n")
        if not (inside.root / "docs").exists():
            (inside.root / "docs").mkdir()
            (inside.root / "docs/db.md").symlink_to("../guide.md")
        assert work().hints == (text, "Other.")


@pytest.mark.parametrize(
    ("link", "target"), [("docs/db.md", "../../home/db.md"), ("docs", "../home"), ("docs", ".git")]
)
def test_nothing_is_read_outside_the_project(inside, work, link, target):
    for folder in (inside.home, inside.root / ".git"):
        inside.write(folder / "db.md", "SECRET")
    (inside.root / link).parent.mkdir(exist_ok=True)
    (inside.root / link).symlink_to(target)
    verdict = work()
    assert verdict.hints == ("Other.",)
    assert "docs/db.md leads out of the project" in verdict.note


def test_a_missing_file_is_named(inside, work):
    assert "docs/db.md does not exist" in work().note
    assert "docs/db.md does not exist" in inside.nudges("validate", check=True).stderr


def test_a_hint_that_is_too_long_for_a_reply_is_cut_and_leaves_room_for_the_next():
    story = Story(f"rules: {{long: {{shell: ls, hint: {'x' * 10_500}}}, short: {{shell: ls, hint: Short.}}}}")
    verdict = story.shell("ls")
    assert verdict.hints[1:] == ("Short.",)
    assert len(verdict.context.encode()) <= 9000
