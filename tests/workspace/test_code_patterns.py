"""`adds: {pattern}`, with the real ast-grep."""

import json
import sys

import pytest

from nudges.projects.project import discover
from nudges.rules import cache
from nudges.rules.formats import native
from nudges.rules.load import compile_rules
from nudges.workspace import ast_grep, languages
from tests.hooked import Hooked
from tests.scratch import BIN
from tests.story import Work

# A file's suffix, a pattern, and code in which it is found once.
CASES = [
    ("sh", "curl $$$", "if true; then curl -s x; fi # curl y"),
    ("c", "printf($$$)", 'int main() { int n = printf("%d", 1); puts("printf(1)"); }'),
    ("c", "strcmp($A, $B) == 0", "int f() { return strcmp(a, b) == 0 || strcmp(a, c); }"),
    ("c", "free($A);", "void f() { if (p) free(p); }"),
    ("cpp", "malloc($N)", "void f() { auto p = malloc(4); }"),
    ("cs", "Console.WriteLine($$$)", "class A { void M() { Console.WriteLine(1, 2); } }"),
    ("css", "color: $C", "p { color: red; margin: 0 }"),
    ("dart", "print($$$)", "void main() { print(1); }"),
    ("ex", "IO.inspect($$$)", "def f(x), do: IO.inspect(x)"),
    ("go", "fmt.Println($$$)", 'package a\nfunc f() { fmt.Println("a", 1); log.Println(2) }\n'),
    ("go", "fmt.Println($A)", "package a\nfunc f() { defer fmt.Println(1) }\n"),
    ("go", "panic($A)", "package a\nfunc f() { panic(err) }\n"),
    ("go", "func init() { $$$ }", "package a\nfunc init() { a(); b() }\n"),
    ("hs", "head $A", "f xs = head xs\n"),
    ("tf", "acl = $A", 'resource "a" "b" {\n  acl = "public"\n}\n'),
    ("html", "<marquee>$$$</marquee>", "<p><marquee>Hi</marquee></p>"),
    ("java", "System.out.println($$$)", "class A { void m() { g(() -> System.out.println(1)); } }"),
    ("java", "class $A extends Thread { $$$ }", "class A extends Thread { int a; void m() {} }"),
    (
        "java",
        "catch (Exception $E) { $$$ }",
        "class A { void m() { try { a(); } catch (Exception e) { b(); } } }",
    ),
    ("java", "@Autowired private $T $N;", "class A { @Autowired private B b; }"),
    ("tsx", "dangerouslySetInnerHTML={$X}", "const a = <div dangerouslySetInnerHTML={x} />"),
    ("ts", "any", "let b: any = 1"),
    ("ts", "$X: any", "function g(a: any, b: string) {}"),
    ("ts", "catch ($E) {}", "try { a() } catch (e) {}"),
    ("py", "shell=True", "run(c, shell=True)"),
    ("py", "except Exception: pass", "try:\n  a()\nexcept Exception:\n  pass\n"),
    ("rs", "Box<dyn Error>", "fn f() -> Result<(), Box<dyn Error>> {}"),
    ("js", "console.log($$$)", "const f = () => console.log(1); // console.log(2)"),
    ("js", "import $A from $B", "import a from 'a'"),
    ("json", '"private": false', '{"a": {"private": false}}'),
    ("kt", "println($$$)", "fun f() { println(1) }"),
    ("lua", "print($$$)", "local function f() print(1) end"),
    ("md", "# Draft", "# Draft\n\nText.\n"),
    ("nix", "builtins.trace $A", "{ a = builtins.trace 1; }"),
    ("php", "var_dump($$$)", "<?php function f($a) { var_dump($a); }"),
    ("php", "$A == $B", "<?php if ($a == 1) {}"),
    ("py", "print($$$)", "é = 'print(1)'\nprint(\n  é)\n"),
    ("py", "from $M import *", "from os import *\nfrom sys import path\n"),
    ("py", "def $F($$$):\n  pass", "def f(a, b):\n    pass\n"),
    ("py", "-$A", "x = -y"),
    ("rb", "binding.pry", "def f\n  binding.pry\nend\n"),
    ("rs", "$A.unwrap()", "fn f() { let a = g().unwrap(); }"),
    ("rs", "dbg!($$$)", "fn f() { let a = dbg!(1); }"),
    ("scala", "println($$$)", "object A { def f = println(1) }"),
    ("sol", "tx.origin", "contract A { function f() public { g(tx.origin); } }"),
    ("swift", "print($$$)", "func f() { print(1) }"),
    ("ts", "$A as any", "const a = <T>(b as any)"),
    ("tsx", "<img $$$ />", "const a = <p><img src='a' /></p>"),
    ("yaml", "privileged: true", "a:\n  privileged: true\n"),
    ("zig", "std.debug.print($$$)", 'fn f() void { std.debug.print("a", .{}); }'),
]


def loaded(edit, **adds):
    return native.read(json.dumps({"rules": {"r": {"edit": edit, "adds": adds, "block": "No."}}}), "f", False)


def found(name, code, edit="", **adds):
    result = loaded(edit or name, **adds)
    assert not result.problems
    return [code[one.start : one.end] for one in ast_grep.find(result.rules[0].adds.finders[0], name, code)]


@pytest.mark.parametrize(("suffix", "pattern", "code"), CASES)
def test_a_pattern_is_found_as_its_author_meant(suffix, pattern, code):
    assert len(found(f"a.{suffix}", code, pattern=pattern)) == 1


def test_every_language_has_a_case():
    assert {languages.BY_SUFFIX[suffix] for suffix, _, _ in CASES} == set(languages.LANGUAGES)


@pytest.mark.parametrize(
    ("edit", "adds", "said"),
    [
        ("*.py", {"pattern": "print("}, "can match no python code"),
        ("*.go", {"pattern": "fmt.Println("}, "can match no go code"),
        ("*.c", {"pattern": "printf("}, "can match no c code"),
        ("*.js", {"pattern": "console.log("}, "can match no javascript code"),
        ("*.java", {"pattern": "System.out.println("}, "can match no java code"),
        ("*.py", {"pattern": "a = 1\nb = 2"}, "can match no python code"),
        ("*.py", {"pattern": "print(1)", "selector": "cal"}, "can match no python code"),
        ("*.py", {"pattern": "print(...)"}, "write $$$"),
        ("*.py", {"pattern": "print($args)"}, "in capitals"),
        ("src/", {"pattern": "print($$$)"}, "Add `language`"),
        ("*.go", {"pattern": "print($$$)", "language": "python"}, "Change one of the two"),
        ("*.py", {"pattern": "print($$$)", "language": "pyton"}, 'Did you mean "python"?'),
    ],
)
def test_a_pattern_that_cannot_match_is_an_error_at_load(edit, adds, said):
    assert said in str(loaded(edit, **adds).problems[0])


@pytest.mark.parametrize(
    ("name", "count"), [("bin/deploy", 1), ("bin/a.py", 1), ("bin/a.js", 0), ("bin/a.txt", 0)]
)
def test_a_language_is_for_its_own_files_and_those_whose_name_tells_nothing(name, count):
    assert len(found(name, "print(1)", "bin/", pattern="print($$$)", language="py")) == count


def test_a_pattern_judges_what_a_commit_adds(scratch):
    rule = {"on": "pre-commit", "changed": "*.py", "adds": {"pattern": "print($A)"}, "block": "Log {{ A }}."}
    agent = Hooked(scratch, json.dumps({"rules": {"r": rule}}))
    scratch.write("a.py", "# print(total)\n")
    assert not agent.commit()
    scratch.write("a.py", "print(total)\n")
    assert "Log total." in agent.commit()


@pytest.mark.parametrize(
    ("adds", "said"),
    [("pattern: 'print('", "can match no python code"), ("query: (call) @a, language: go", "is for go")],
)
def test_at_a_commit_the_changed_files_give_the_language(adds, said):
    rule = f"on: pre-commit, changed: '*.py', adds: {{{adds}}}, block: No."
    assert said in str(native.read(f"rules: {{r: {{{rule}}}}}", "f", False).problems)


def test_a_selector_picks_a_part_of_the_pattern():
    pattern, code = "try:\n  a\nexcept:\n  $$$", "try:\n  f()\nexcept:\n  pass\n"
    assert found("a.py", code, pattern=pattern, selector="except_clause") == ["except:\n  pass"]


RULE = """
    rules:
      no-print:
        edit: "*.py"
        adds: {pattern: "print($FIRST, $$$REST)"}
        block: Log {{ FIRST }} with {{ REST }}.
"""


def test_only_new_matches_count_and_metavariables_fill_the_message(inside):
    inside.rules(RULE), inside.write("a.py", "print(0, 0)\n"), inside.commit()
    work = Work(inside)
    assert not work.write("a.py", "x = 1\nprint(0, 0)\n").refusal
    refusal = work.write("a.py", "print(0, 0)\né = print('é', 1,  2)\n").refusal
    assert refusal.startswith("nudges (no-print): Log 'é' with 1,  2.\na.py:2:5\n")
    assert "Log 3 with 4." in work.shell("echo 'print(3, 4)' >> a.py").context
    findings = json.loads(inside.nudges("check", "--since", "HEAD", "--json").stdout)["findings"]
    assert [(one["line"], one["message"]) for one in findings] == [(3, "Log 3 with 4.")]


def test_too_many_matches_are_told_of(inside):
    inside.rules(RULE)
    assert "too many places" in Work(inside).write("a.py", "print(1, 2)\n" * 5000).faults[0]


def test_the_projects_own_configuration_of_ast_grep_is_not_read(inside):
    inside.rules(RULE), inside.write("sgconfig.yml", "{broken")
    assert Work(inside).write("a.py", "print(1, 2)").refusal


def test_a_missing_ast_grep_is_an_error_until_it_is_installed(inside, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    inside.rules(RULE.replace("print", "pprint"))
    assert "`uv tool install ast-grep-cli`" in compile_rules(discover()).problems[0][0]
    assert cache.current(discover())
    (tmp_path / "ast-grep").symlink_to(BIN / "ast-grep")
    assert cache.current(discover()) is None and not compile_rules(discover()).problems
