import pytest

import nudges
from nudges import api, desk


def test_every_name_of_the_api_is_listed_and_can_be_imported():
    assert nudges.__all__ == api.__all__
    for package in (nudges, desk):
        assert set(package.__all__) <= set(dir(package))
        assert all(callable(getattr(package, name)) for name in package.__all__)
    assert not hasattr(nudges, "Workspace")


def test_an_edit_can_be_given_by_its_parts(inside):
    inside.rules("rules: {r: {edit: a, adds: bad, block: No.}}")
    inside.write("a", "good\n")
    for part in (nudges.Swap("good", "bad"), nudges.Hunk(("good",), ("bad",))):
        event = nudges.Event("edit", edits=(nudges.Edit("a", parts=(part,)),))
        assert nudges.decide(event, nudges.load_rules().rules, facts=nudges.project_facts()).refusal


@pytest.mark.parametrize(
    ("values", "named"),
    [(["shell"], {"kind": "edit"}), (["shell"], {"knid": "edit"}), ([], {"text": "ls"}), (["a"] * 99, {})],
    ids=["twice", "unknown", "missing", "too many"],
)
def test_a_wrong_field_is_an_error(values, named):
    with pytest.raises(TypeError):
        nudges.Event(*values, **named)
