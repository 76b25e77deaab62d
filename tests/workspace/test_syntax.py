import pytest

from nudges.engine.facts import Unavailable
from nudges.model.rule import Query
from nudges.workspace import grammars, markdown, syntax

PRINT = '((call function: (identifier) @name) @call (#eq? @name "print"))'
CALL = "(call_expression) @call"


def found(source, name, text, **query):
    return [text[match.start : match.end] for match in syntax.find(Query(source, **query), name, text)]


@pytest.mark.parametrize(
    ("name", "node", "text", "expected"),
    [
        ("a.py", "call", "x = f(1)  # g(2)", "f(1)"),
        ("a.jsx", "call_expression", "<b>{f(1)}</b>", "f(1)"),
        ("a.ts", "type_assertion", "let a = <T>b;", "<T>b"),
        ("a.tsx", "jsx_element", "let a: T = <b>c</b>;", "<b>c</b>"),
        ("a.rs", "call_expression", "fn g() { f(1); }", "f(1)"),
        ("a.go", "call_expression", "package p\nfunc g() { f(1) }", "f(1)"),
        ("A.java", "method_invocation", "class A { void g() { f(1); } }", "f(1)"),
        ("A.CS", "invocation_expression", "class A { void G() { F(1); } }", "F(1)"),
        ("a.kts", "call_expression", "val a = f(1)\n", "f(1)"),
        ("a.hs", "apply", "g = f 1\n", "f 1"),
    ],
)
def test_the_language_comes_from_the_file_name(name, node, text, expected):
    assert syntax.validate(Query(f"({node}) @it"), [f"**/{name}"]) == {"it"}
    assert found(f"({node}) @it", name, text) == [expected]


def test_a_named_language_serves_unknown_files_and_spares_others():
    names = ["a.js", "bin/tool", "a.vue", "a.ts", "a.json"]
    assert [name for name in names if found(CALL, name, "f()", language="javascript")] == names[:3]
    assert found(CALL, "a.tsx", "f()", language="typescript")
    assert found(CALL, "a.py", "f()", language="javascript", forced=True)
    assert not found(CALL, "bin/tool", "f()")


def test_offsets_count_characters_whatever_the_encoding():
    text = "s = '\u00e9\U0001f600 \udcff \ud800'\nprint('\u00fc')\n"
    (match,) = syntax.find(Query(PRINT), "a.py", text)
    assert text[match.start : match.end] == "print('\u00fc')"
    assert match.groups == {"name": "print", "call": "print('\u00fc')"}


def test_a_place_that_matches_in_several_ways_is_one_match():
    assert found("(argument_list (integer)) @all (argument_list) @all", "a.py", "f(1, 2, 3)") == ["(1, 2, 3)"]


@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ('#eq? @left "a"', ["a = a"]),
        ("#eq? @left @right", ["a = a"]),
        ("#not-eq? @left @right", ["bb = c", "d = e"]),
        (r'#match? @left "^\\p{L}{2}$"', ["bb = c"]),
        ('#not-match? @left "[ab]"', ["d = e"]),
        ('#any-of? @left "a" "d"', ["a = a", "d = e"]),
        ('#not-any-of? @left "a" "d"', ["bb = c"]),
    ],
)
def test_predicates(predicate, expected):
    source = f'; (#eq? @left "x")\n(assignment left: (_) @left right: (_) @right ({predicate}))'
    assert syntax.validate(Query(source), ["*.py"]) == {"left", "right"}
    assert found(source, "a.py", "a = a\nbb = c\nd = e\n") == expected


@pytest.mark.parametrize(("name", "holds"), [("eq?", False), ("any-eq?", True), ("any-not-eq?", True)])
def test_a_predicate_on_several_nodes_needs_all_or_any(name, holds):
    assert bool(found(f'((comment)+ @c (#{name} @c "# a"))', "a.py", "# a\n# b\n")) == holds


@pytest.mark.parametrize(
    "source",
    [
        '(call arguments: (argument_list (string)? @s) (#eq? @s "absent")) @call',
        '((string) @s (#eq? @s "absent")) (call) @call',
        '([(string) @s (call) @call] (#eq? @s "absent"))',
    ],
)
def test_a_text_that_only_part_of_a_query_needs_does_not_hide_the_rest(source):
    assert found(source, "a.py", "f()") == ["f()"]


@pytest.mark.parametrize(
    ("query", "globs", "said"),
    [
        (Query("(cal) @c"), ["*.py"], "invalid node type: cal"),
        (Query("(call\n  nope: (_)) @c"), ["src/**"], "field name: nope in its line 2"),
        (Query("(call @c"), ["*.py"], "does not compile in python"),
        (Query("(call)"), ["*.py"], "no capture"),
        (Query("(call) @c (string)"), ["*.py"], "no capture"),
        (Query('((call) @c (#contains? @c "x"))'), ["*.py"], "#contains? is not supported"),
        (Query("((call) @c (#is-not? local))"), ["*.py"], "#is-not? is not supported"),
        (Query("((call) @c (#eq? @c))"), ["*.py"], "#eq? takes a capture"),
        (Query('((call) @c (#match? @c "("))'), ["*.py"], "regex does not compile"),
        (Query('(call) @c (#eq? @c "x")'), ["*.py"], "outside its pattern"),
        (Query(PRINT), ["*.rs", "*.go"], "does not compile"),
        (Query(PRINT), ["*.json"], "no grammar for *.json"),
        (Query(PRINT, "python"), ["*.rs"], "is for python"),
    ],
)
def test_a_query_that_cannot_work_is_refused_with_the_reason(query, globs, said):
    with pytest.raises(ValueError) as caught:
        syntax.validate(query, globs)
    assert said in str(caught.value)


def test_a_query_may_suit_only_one_of_the_languages():
    assert syntax.validate(Query(PRINT), ["*.rs", "*.py"]) == {"name", "call"}
    assert not found(PRINT, "a.rs", "fn f() { print(1); }")


def test_a_text_is_parsed_once_for_all_rules(monkeypatch):
    loads, load = [], grammars.load
    queries = [f"({node}) @it" for node in ("call", "integer", "identifier")]
    for source in queries:
        found(source, "a.py", "")
    monkeypatch.setattr(grammars, "load", lambda grammar: loads.append(grammar) or load(grammar))
    assert [found(source, "a.py", "once(1)") for source in queries] == [["once(1)"], ["1"], ["once"]]
    assert loads == ["python"]


@pytest.mark.parametrize(
    ("source", "text", "said"),
    [
        ("(call) @c", "f(1)\n" * 500_000, "over 1 MB"),
        ("(call) @c", "f(1)\n" * 200_000, "still being parsed"),
        ("(list (_) @a (_) @b (_) @c (_) @d)", f"[{'1,' * 100}]", "query was still running"),
        (r'((string) @s (#match? @s "(a|a)+$"))', f"'{'a' * 60}'", "a regex in its query"),
    ],
    ids=["size", "parse", "query", "predicate"],
)
def test_a_runaway_is_cut_off(source, text, said):
    with pytest.raises(Unavailable, match=said):
        syntax.find(Query(source), "a.py", text, seconds=0.1)


DOCUMENT = """\
print(0)

```python title=a.py
print(1)
```

1. In a list:

   ~~~ {.py}
   if x:
       print(2)
   ~~~

> ```Py
> s = "\u00e9"
>
> print(3)
> ```

````text
```python
print(4)
```
````

    print(5)

```js
print(6)
```
```py
print(7)"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_query_looks_inside_fences_at_their_true_places(line_end):
    text = DOCUMENT.replace("\n", line_end)
    assert found(PRINT, "a.md", text) == ["print(1)", "print(2)", "print(3)", "print(7)"]
    assert found(CALL, "a.md", text) == ["print(6)"]
    assert not found(CALL, "a.md", text, language="typescript")


def test_fences_have_their_info_their_language_and_their_span():
    fences = markdown.fences(DOCUMENT)
    assert [fence.language for fence in fences] == [*["python"] * 3, "text", "javascript", "python"]
    assert fences[0].info == "python title=a.py"
    bodies = [DOCUMENT[fence.start : fence.end] for fence in fences]
    assert bodies[:2] == ["print(1)\n", "if x:\n       print(2)\n"]
    assert bodies[-1] == "print(7)"


@pytest.mark.parametrize("text", ["```py", "```py\n", "```py\n```", "> ```py\n\nafter"])
def test_an_empty_fence_has_an_empty_span(text):
    (fence,) = markdown.fences(text)
    assert fence.start == fence.end <= len(text)


def test_a_runaway_markdown_text_is_cut_off():
    with pytest.raises(Unavailable, match="Markdown"):
        markdown.fences("- ```\n" * 200_000, seconds=0.05)


def test_a_hook_blocks_only_a_new_match_of_a_query(scratch):
    scratch.rules(
        f"rules: {{quiet: {{edit: '*.py', adds: {{query: '{PRINT}'}}, block: 'No {{{{ call }}}}.'}}}}"
    )
    path = scratch.write("a.py", "print(1)\n")

    def reply(content):
        given = {"file_path": str(path), "content": content}
        return scratch.hook(scratch.payload("claude/PreToolUse-Write", tool_input=given), "claude")

    assert reply("# print(2)\nprint(1)\n") == {}
    reason = reply("print(1)\nx = print(2)\n")["hookSpecificOutput"]["permissionDecisionReason"]
    assert "No print(2).\na.py:2:5" in reason


def test_syntaxtree_shows_the_names_that_a_query_uses(scratch):
    tree = scratch.nudges("syntaxtree", "--language", "python", "f(x)", check=True).stdout
    assert "    (call)\n      function: (identifier) 'f'\n" in tree
    assert scratch.nudges("syntaxtree", scratch.write("a b.py", "f(x)"), check=True).stdout == tree
    piped = scratch.nudges("syntaxtree", "-l", "rust", "-", stdin="fn f( {", check=True)
    assert "not quite rust" in piped.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["f(x)"], "give --language"),
        (["-l", "rusty", "x"], 'Did you mean "rust"?'),
        (["."], "cannot be read"),
    ],
)
def test_syntaxtree_says_what_it_needs(scratch, arguments, said):
    done = scratch.nudges("syntaxtree", *arguments)
    assert (done.returncode, said in done.stderr) == (2, True)
