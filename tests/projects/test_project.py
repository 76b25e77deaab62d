import pytest

import nudges
from nudges.projects.project import discover
from nudges.rules.load import notifications
from tests.scratch import Scratch

RULE = "rules: {%s: {shell: ls, hint: Hi.}}"


def names(folder):
    return [rule.name for rule in nudges.load_rules(folder).rules]


def test_the_outermost_rule_file_up_to_the_git_root_applies(inside):
    inside.write("../nudges.yaml", RULE % "above")
    inside.write("apps/nudges.yaml", RULE % "outer")
    inside.write("apps/web/nudges.yaml", RULE % "nested")
    assert names(inside.root / "apps/web/gone") == ["outer"]
    assert names(inside.root) == []
    assert "web/nudges.yaml: unused" in inside.nudges("validate", cwd="apps/web").stderr
    assert "web/nudges.yaml is unused" in inside.nudges("doctor", cwd="apps/web").stdout


def test_outside_git_rules_are_found_from_a_subfolder_but_not_in_a_folder_open_to_all(inside, tmp_path):
    plain = Scratch(tmp_path / "plain", inside.home, git=False)
    plain.rules(RULE % "found")
    assert names(plain.root / "a/b") == ["found"]
    plain.root.chmod(0o777)
    assert names(plain.root / "a/b") == []
    assert discover(str(plain.root / "a/b"), str(plain.root)).sources


def test_an_agent_that_has_wandered_off_keeps_its_projects_rules(inside, tmp_path):
    inside.rules(RULE % "ours")
    other = Scratch(inside.root / "vendor/other", inside.home)
    for cwd in (tmp_path, other.root):
        assert discover(str(cwd), str(inside.root)).root == str(inside.root)
    other.rules(RULE % "theirs")
    assert discover(str(other.root), str(inside.root)).root == str(other.root)


def test_the_persons_rules_apply_everywhere_and_no_project_can_turn_them_off(inside, tmp_path):
    inside.personal_rules("{use: [code-index], rules: {tip: {shell: ls, hint: Mine.}}}")
    assert names(tmp_path) == ["code-index", "tip"]
    inside.rules("{use: [code-index], rules: {code-index: off, tip: {shell: ls, hint: Ours.}}}")
    assert names(inside.root) == ["tip", "code-index", "tip (personal)"]


def test_a_preset_that_both_use_is_there_once(inside):
    inside.personal_rules("use: [code-index]")
    inside.rules("use: [code-index]")
    assert names(inside.root) == ["code-index"]


@pytest.mark.parametrize(("checkout", "held"), [((), True), (("--detach",), False)])
def test_a_linked_worktree_has_its_own_branch(inside, checkout, held):
    inside.rules("rules: {r: {shell: git commit, branch: tree, block: No.}}")
    inside.commit()
    inside.git("worktree", "add", *checkout, "../tree")
    assert inside.nudges("try", "--shell", "git commit", cwd="../tree").returncode == held
    assert inside.nudges("try", "--shell", "git commit").returncode == 0
    for line in ("git -C ../tree commit", "git commit; cd ../tree && git commit"):
        assert inside.nudges("try", "--shell", line).returncode == held
    assert inside.nudges("try", "--shell", "git -C ../project commit", cwd="../tree").returncode == 0


def test_the_persons_file_may_end_in_yml_and_stand_beside_one_in_yaml(inside):
    config = inside.home / ".config/nudges"
    inside.write(config / "nudges.yml", "rules: {short: {shell: ls, hint: Hi.}, agent-waiting: off}")
    assert names(inside.root) == ["short"]
    inside.personal_rules("rules: {long: {shell: ls, hint: Hi.}, steps-idle: {notify: Reworded.}}")
    assert names(inside.root) == ["long", "short"]
    texts = {rule.name: rule.texts for rule in notifications().rules}
    assert texts["steps-idle"] == (("Reworded.",),)
    assert texts.keys() == {"steps-idle", "away-from-timer", "timer-ended", "morning-triage"}


def test_an_empty_git_folder_in_a_shared_temporary_folder_makes_no_checkout(tmp_path):
    (tmp_path / ".git").mkdir(), (tmp_path / "work").mkdir(), tmp_path.chmod(0o1777)
    assert not discover(str(tmp_path / "work")).git_root
