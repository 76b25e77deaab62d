import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nudges.agents import jsontext
from nudges.agents.every import AGENTS
from nudges.install import settings
from nudges.install.changes import Refused
from nudges.install.jsonedit import edited

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(st.sampled_from("abcde"), VALUES, min_size=1)
HANDLERS = st.lists(st.fixed_dictionaries({"command": st.text(max_size=9)}), min_size=1, max_size=2)
GROUPS = st.lists(st.fixed_dictionaries({"hooks": HANDLERS}), min_size=1, max_size=2)
HOOKS = st.dictionaries(st.sampled_from(["Stop", "PreToolUse", "BeforeTool", "Other"]), GROUPS, min_size=1)


@st.composite
def texts(draw, values, comments=False):
    """As people and programs write them."""
    indent = draw(st.sampled_from([None, 2, 4, "\t"]))
    separators = draw(st.sampled_from([(",", ": "), (",", ":"), (" ,", " : ")]))
    text = json.dumps(draw(values), indent=indent, separators=separators, ensure_ascii=draw(st.booleans()))
    if comments and indent:
        lines = enumerate(text.split("\n"))
        text = "\n".join(line + draw(st.sampled_from(["", f" // {n}", f" /* {n} */"])) for n, line in lines)
    text = draw(st.sampled_from(["", "\ufeff"])) + text + draw(st.sampled_from(["", "\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def becoming(wanted):
    return lambda value: (value.clear(), value.update(wanted))


@given(texts(VALUES))
def test_plain_json_is_read_as_the_standard_library_reads_it(text):
    assert jsontext.parse(text).value == json.loads(text.removeprefix("\ufeff"))


@given(st.text("{}[]:,\"'\\/*\n ab1u", max_size=20))
def test_any_text_is_read_or_refused(text):
    try:
        assert jsontext.parse(text).end <= len(text)
    except jsontext.BadJson as error:
        assert 1 <= error.line <= text.count("\n") + 1


@given(texts(OBJECTS), OBJECTS)
def test_any_change_gives_plain_json_with_the_wanted_value(text, wanted):
    assert json.loads(edited(text, becoming(wanted)).removeprefix("\ufeff")) == wanted


def without_emptied(value, wanted):
    """An object or a list that was removed stays, empty, for the sake of a comment in it."""
    if not (isinstance(value, dict) and isinstance(wanted, dict)):
        return value
    inner = {key: without_emptied(one, wanted.get(key, {})) for key, one in value.items()}
    return {key: one for key, one in inner.items() if key in wanted or one not in ({}, [])}


@given(texts(OBJECTS, comments=True), OBJECTS)
def test_a_comment_is_kept_or_the_change_is_refused(text, wanted):
    try:
        result = edited(text, becoming(wanted), comments=True)
    except Refused as refusal:
        assert "comment would be lost" in str(refusal)
    else:
        assert without_emptied(jsontext.parse(result).value, wanted) == wanted
        assert sorted(jsontext.comments_in(result)) == sorted(jsontext.comments_in(text))


@given(
    texts(
        st.builds(
            lambda rest, more: rest | more, OBJECTS, st.fixed_dictionaries({}, optional={"hooks": HOOKS})
        ),
        comments=True,
    ),
    st.sampled_from(["claude", "codex", "gemini"]),
    st.sampled_from(["project", "user"]),
)
def test_uninstall_undoes_install_to_the_byte(text, name, scope):
    wire = partial(settings.add_entries, AGENTS[name], scope)
    wired = edited(text, wire, comments=True)
    assert set(AGENTS[name].events) <= set(jsontext.parse(wired).value["hooks"])
    assert edited(wired, wire, comments=True) == wired
    assert edited(wired, partial(settings.remove_entries, AGENTS[name], [scope]), comments=True) == text


def test_what_is_added_follows_the_style_of_the_file():
    text = "{\r\n\tname: 'x', // mine\r\n\tlist: [1, 2,],\r\n}"
    result = edited(text, lambda value: (value["list"].append(3), value.update(new={"a": 1})), comments=True)
    assert result == (
        '{\r\n\tname: \'x\', // mine\r\n\tlist: [1, 2, 3,],\r\n\t"new": {\r\n\t\t"a": 1\r\n\t},\r\n}'
    )


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"a": 1,\n"a": 2}', 3, "given twice"),
        ("[]", 1, "JSON object"),
        ('{\n// no\n"a": 1}', 2, "not valid"),
    ],
)
def test_a_file_that_cannot_be_changed_safely_is_refused_with_its_line(text, line, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        edited(text, becoming({"b": 1}))
    assert refusal.value.line == line
