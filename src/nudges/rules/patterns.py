"""Compiling patterns and templates. Each function raises `ConfigError` for one that cannot work."""

import fnmatch
import re
from collections.abc import Collection, Iterable

import regex
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from nudges.engine.matching.patterns import composed, regex_flaw
from nudges.model.rule import Pattern, Template
from nudges.rules import literals
from nudges.rules.problems import ConfigError, unknown
from nudges.shell import compiler
from nudges.system import fs

PLACEHOLDER = re.compile(r"\\(\{\{)|\{\{\s*\$?(\w[\w.-]*)\s*\}\}")


def words(source: str) -> Pattern:
    try:
        compiled = compiler.compile_words(source)
    except ValueError as error:
        raise ConfigError(str(error)) from None
    groups = tuple(group for group in compiler.literals(compiled) if "".join(group).isascii())
    return Pattern("words", source, words=compiled, literals=groups)


def first(source: str) -> Pattern:
    if source.split() != [source]:
        raise ConfigError(
            f'"first" takes one word, not "{source}". For more, give the words without "first".'
        )
    return words(source)._replace(kind="first", literals=literals.of_text(source))


def user_regex(source: str, kind: str = "regex") -> Pattern:
    if flaw := regex_flaw(source):
        raise ConfigError(flaw)
    return Pattern(kind, source, source, literals=literals.of_regex(source))


def glob(source: str) -> Pattern:
    """As in .gitignore, from the project root; `~/` and `//` start a path anywhere on the machine."""
    return _through_links(_glob(composed(source))._replace(source=source))


def _through_links(pattern: Pattern) -> Pattern:
    """A whole path also stands for where its start leads, as /tmp does for /private/tmp on macOS."""
    if pattern.kind != "absolute":
        return pattern
    whole = "/" + fs.expanduser(pattern.source).lstrip("/")
    start = re.split(r"/[^/]*[*?[\\]", whole)[0].rstrip("/")
    if not start or (real := fs.realpath(start).lstrip("/")) == start[1:]:
        return pattern
    other = _glob("//" + re.sub(r"([^\w/])", r"\\\1", composed(real)) + whole.removeprefix(start))
    expression = "|".join(re.sub(r"\(\?P<\w+>", "(", one.expression) for one in (pattern, other))
    shared = tuple(
        group for group in literals.of_glob(whole) if group[0] in f"{real}{whole.removeprefix(start)}".lower()
    )
    return pattern._replace(expression=expression, literals=shared)


def _glob(source: str) -> Pattern:
    kind, body = "glob", re.sub(r"^\./", "/", source)
    if source.startswith(("~/", "//")):
        kind, body = "absolute", "/" + fs.expanduser(source).lstrip("/")
    _refuse_alternatives(source)
    if folder := re.search(r"(?:^|/)\[(\[?\.{0,3}[A-Za-z]\w+\]?)\](?:/|\.|$)", source):
        raise ConfigError(
            f"in a glob [{folder[1]}] is one character of those. For a name with brackets, write \\[ and \\]."
        )
    if re.search(r"(^|/)\.\.(/|$)|^\$\{?[A-Z_]+\}?/", source):
        raise ConfigError(f'"{source}" leaves the project. Start it with ~/ or // to name a path elsewhere.')
    if re.search(r"\\[\w*]", source) and "/" not in source and not source.startswith("\\"):
        raise ConfigError(f'"{source}" has a backslash. Separate folders with /, or use {{regex: ...}}.')
    try:
        expression, _ = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"^([#!])", r"\\\1", body))
        re.compile(expression or "(")
    except (ValueError, re.error):
        raise ConfigError(f'"{source}" is not a valid glob. Close each [ and end on no backslash.') from None
    # Most paths have the home folder in them, so its name would rule none out.
    telling = source[1:] if source.startswith("~/") else body
    return Pattern(kind, source, str(expression), literals=literals.of_glob(telling))


def wildcard(source: str) -> Pattern:
    """`*` matches anything, slashes too."""
    _refuse_alternatives(source)
    if not set(source) & set("*?["):
        return name(source)
    return Pattern("wildcard", source, rf"\A{fnmatch.translate(source)}", literals=literals.of_glob(source))


def url(source: str) -> Pattern:
    if "://" not in source and not source.startswith("*"):
        raise ConfigError(f'the whole URL has to match. Write "*://{source.removesuffix("/*")}/*".')
    pattern = wildcard(source)
    if not re.search(r"://[^/]+/\*$", source):
        return pattern
    # A site's front page is often fetched with no slash.
    forms = (source, source[:-2], f"{source[:-2]}[?#]*")
    return pattern._replace(expression=rf"\A(?:{'|'.join(map(fnmatch.translate, forms))})")


def tool(source: str) -> Pattern:
    if ".*" in source:
        raise ConfigError(f'this is a wildcard, not a regex. Write "{source.replace(".*", "*")}".')
    return wildcard(source)


def _refuse_alternatives(source: str) -> None:
    if re.search(r"(?<!\\)(\||, |,\*|\{[^{}]*,[^{}]*\})", source):
        raise ConfigError(f'"{source}" is taken as one name. For several, give a list, as in [a, b].')


def name(source: str) -> Pattern:
    return Pattern("name", source, literals=literals.of_text(source))


def phrase(source: str) -> Pattern:
    return Pattern("phrase", source, literals=literals.of_text(source))


def group_names(patterns: Iterable[Pattern]) -> set[str]:
    names: set[str] = set()
    for pattern in patterns:
        if pattern.kind in ("regex", "line") and not pattern.excludes:
            compiled = regex.compile(pattern.expression)
            names |= {*compiled.groupindex, *map(str, range(compiled.groups + 1))}
    return names


def template(source: str, names: Collection[str]) -> Template:
    parts, position = [""], 0
    for found in PLACEHOLDER.finditer(source):
        escaped, group = found.groups()
        parts[-1] += source[position : found.start()]
        position = found.end()
        if escaped or (group not in names and "." in group):  # As in ${{ secrets.TOKEN }}.
            parts[-1] += escaped or found[0]
        elif group in names:
            parts += group, ""
        elif names:
            raise ConfigError(unknown("group", group, sorted(names)))
        else:
            raise ConfigError(
                f"no regex of this rule has a group to fill {found[0]}. For plain braces write \\{{{{."
            )
    parts[-1] += source[position:]
    return tuple(parts)
