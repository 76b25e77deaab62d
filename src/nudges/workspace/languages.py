"""The languages that ast-grep has: their names, their files, and where a piece of their code can stand."""

from nudges.workspace.grammars import OTHER_SUFFIXES, suffix

# By ast-grep's name: what else a rule may call it, and the suffixes of its files.
LANGUAGES = {
    "bash": ("sh", "sh bash bats ksh zsh"),
    "c": ("", "c h"),
    "cpp": ("c++", "cc cpp cxx c++ hh hpp hxx cu ino"),
    "csharp": ("cs c-sharp", "cs csx"),
    "css": ("", "css scss"),
    "dart": ("", "dart"),
    "elixir": ("ex", "ex exs"),
    "go": ("golang", "go"),
    "haskell": ("hs", "hs"),
    "hcl": ("terraform", "hcl tf tfvars nomad"),
    "html": ("", "html htm xhtml"),
    "java": ("", "java"),
    "javascript": ("js jsx", "js jsx mjs cjs"),
    "json": ("", "json"),
    "kotlin": ("kt", "kt kts"),
    "lua": ("", "lua"),
    "markdown": ("md", "md markdown"),
    "nix": ("", "nix"),
    "php": ("", "php"),
    "python": ("py", "py pyi pyw bzl"),
    "ruby": ("rb", "rb rake gemspec"),
    "rust": ("rs", "rs"),
    "scala": ("", "scala sc sbt"),
    "solidity": ("sol", "sol"),
    "swift": ("", "swift"),
    "tsx": ("", "tsx"),
    "typescript": ("ts", "ts mts cts"),
    "yaml": ("yml", "yaml yml"),
    "zig": ("", "zig"),
}
BY_NAME = {name: one for one, (others, _) in LANGUAGES.items() for name in (one, *others.split())}
BY_SUFFIX = {ending: one for one, (_, endings) in LANGUAGES.items() for ending in endings.split()}

# Much code is no whole file, or means something else as one. `…` is its place. The likeliest comes first.
_IN_A_CLASS = ("class C { void f() { …; } }", "class C { void f() { try {} … } }", "class C { … }")
_SCRIPT = ("…", "try {} …")
_TYPED = (*_SCRIPT, "let a: …;", "function f(…) {}")
SURROUNDINGS = {
    **dict.fromkeys(("c", "dart"), ("void f() { …; }",)),
    **dict.fromkeys(("csharp", "java"), _IN_A_CLASS),
    "cpp": ("void f() { …; }", "void f() { try {} … }"),
    "css": ("a { …; }",),
    "go": ("func f() { … }",),
    "javascript": (*_SCRIPT, "<a … />"),
    "json": ("{ … }",),
    "markdown": ("…\n",),
    "php": ("…;",),
    "python": ("…", "f(…)", "try: a\n…"),
    "rust": ("fn f() { …; }", "type A = …;"),
    "solidity": ("contract C { function f() public { …; } }", "contract C { … }"),
    "tsx": (*_TYPED, "<a … />"),
    "typescript": _TYPED,
    "zig": ("fn f() void { …; }",),
}
WITH_DOLLARS = ("bash", "javascript", "php", "ruby", "tsx", "typescript")  # In their own names.


def of_file(name: str) -> str:
    return BY_SUFFIX.get(suffix(name), "")


def to_read(name: str, given: str) -> str:
    """The language in which a file is read by a rule that gives this one, or none. It is empty to skip it."""
    own = of_file(name)
    if given in ("", own) or (given, own) == ("typescript", "tsx"):
        return own
    is_header = (given, suffix(name)) == ("cpp", "h")
    return given if is_header or not (own or suffix(name) in OTHER_SUFFIXES) else ""
