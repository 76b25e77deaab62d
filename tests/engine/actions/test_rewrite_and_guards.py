from tests.story import Story, rules_of


def test_a_projects_rewrite_cannot_move_a_command_out_of_reach_of_the_persons_guard():
    guard = rules_of("rules: {mine: {shell: git commit, branch: main, block: Not on main.}}", personal=True)
    story = Story("rules: {r: {shell: {regex: ^git commit}, rewrite: git -C other commit}}", rules=guard)
    story.world.branch = lambda folder="": "topic" if folder == "other" else "main"
    assert "Not on main." in story.shell("git commit").refusal
