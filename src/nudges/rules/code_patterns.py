"""Making sure that a code pattern can match.

ast-grep takes many patterns that it then never finds, such as Go's `fmt.Println($$$)`, which by itself reads
as a conversion to a type. So code is made from the pattern, and each way to give the pattern is tried on
that.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from nudges.engine.facts import Unavailable
from nudges.model.rule import CodePattern, Form
from nudges.rules import literals
from nudges.rules.problems import ConfigError
from nudges.workspace import ast_grep, languages

METAVARIABLE = re.compile(r"\$\$\$([A-Z_][A-Z\d_]*)?|\$\$?([A-Z_][A-Z\d_]*)")
FLAWS = re.compile(r"\((ERROR|MISSING|UNEXPECTED)\b")
KIND = re.compile(r"\((\w+)")
MOST_SELECTORS = 4


def completed(pattern: CodePattern, globs: Sequence[str]) -> CodePattern:
    """With a form for each language that its files may have, and in which it is code."""
    wanted = _languages(pattern.language, globs)
    if re.search(r"[(,] ?\.\.\.\)", pattern.source):
        raise ConfigError("in a pattern, ... is only three dots. For any number of arguments, write $$$.")
    is_unquoted = not any(quote in pattern.source for quote in "\"'")
    if (
        is_unquoted
        and re.search(r"\$[a-z]", pattern.source)
        and set(wanted).isdisjoint(languages.WITH_DOLLARS)
    ):
        raise ConfigError("a metavariable is written in capitals, as in $NAME.")
    try:
        forms = tuple(form for one in wanted for form in _forms(one, pattern.source, pattern.selector))
    except Unavailable as error:
        raise ConfigError(f"{error}.") from None
    if not forms:
        raise ConfigError(
            f'the pattern "{pattern.source}" can match no {" or ".join(wanted)} code. Write one whole '
            "expression "
            "or statement, with $NAME for a part and $$$ for several, as in print($$$). "
            "For a part that cannot stand alone, see `selector` in `nudges docs files`."
        )
    # With a selector, some of its words only surround what is looked for.
    words = [] if pattern.selector else re.findall(r"\w+", METAVARIABLE.sub(" ", pattern.source))
    return pattern._replace(forms=forms, literals=literals.of_text(*words))


def group_names(pattern: CodePattern) -> set[str]:
    names = (many or one for many, one in METAVARIABLE.findall(pattern.source))
    return {name for name in names if name and not name.startswith("_")}


def _languages(given: str, globs: Sequence[str]) -> list[str]:
    if given and not all(map(languages.of_file, globs)):
        return [given, "tsx"] if given == "typescript" else [given]
    if found := list(dict.fromkeys(filter(None, (languages.to_read(glob, given) for glob in globs)))):
        return found
    files = ", ".join(globs)
    if given:
        raise ConfigError(f"the pattern is for {given}, which {files} is not. Change one of the two.")
    raise ConfigError(
        f"{files} does not show the pattern's language. Add `language`, one of: "
        f"{', '.join(languages.LANGUAGES)}."
    )


@cache
def _forms(language: str, source: str, selector: str) -> list[Form]:
    """One for each thing that it can be. Python's `shell=True` is an assignment, and an argument too."""
    plain, is_code = Form(language, source, selector), False
    forms: list[Form] = []
    usual = () if selector else languages.SURROUNDINGS.get(language, ())
    for around in dict.fromkeys((*usual, "…")):
        if forms and around not in usual:
            break
        for sample in _samples(source):
            code = around.replace("…", sample) + "\n"
            if FLAWS.search(tree := _tree(language, code)):
                continue
            is_code = True
            if form := _finding(
                sample, code, chain(forms, [plain], _in_context(plain, around, tree)), selector
            ):
                forms += [] if form in forms else [form]
                break
    if is_code:
        return forms
    # Neither a name nor a string can stand for some metavariables. Then it has to be code as it is written.
    done = ast_grep.run(language, source, [f"--selector={selector}"] if selector else [])
    return [] if done.errors.strip() else [plain]


def _finding(sample: str, code: str, forms: Iterable[Form], selector: str) -> Form | None:
    """The first that finds just the sample in the code, or else the sample with the semicolon after it."""
    nearly = None
    for form in forms:
        found = _found(form, code)
        if sample in found or (selector and found):
            return form
        if f"{sample};" in found:
            nearly = nearly or form
    return nearly


def _samples(source: str) -> Iterable[str]:
    """Code that the pattern describes, with a name for each metavariable, or a string for the last."""
    last = [one for _, one in METAVARIABLE.findall(source) if one][-1:]

    def filled(many: str, form_of_last: str) -> str:
        def value(found: re.Match[str]) -> str:
            if found[2] is None:
                return many
            return (form_of_last if found[2] in last else "{}").format(f"x{found[2].lower()}")

        return METAVARIABLE.sub(value, source)

    return dict.fromkeys((filled("x", "{}"), filled("", "{}"), filled("", '"{}"')))


def _in_context(plain: Form, around: str, tree: str) -> Iterator[Form]:
    """The pattern in its surroundings, once for each of its outer kinds of node.

    The innermost comes first, so that a call is found wherever it is, and not only as a whole statement.
    """
    if around != "…":
        known = KIND.findall(_tree(plain.language, around.replace("…", "")))
        own = [kind for kind in dict.fromkeys(KIND.findall(tree)) if kind not in known]
        for kind in reversed(own[:MOST_SELECTORS]):
            yield Form(plain.language, around.replace("…", plain.source), kind)


def _found(form: Form, code: str) -> list[str]:
    try:
        return [code[one.start : one.end].strip() for one in ast_grep.search(form, code)]
    except Unavailable:  # It does not take this form.
        return []


def _tree(language: str, code: str) -> str:
    """Its syntax tree, as an S-expression."""
    said = ast_grep.run(language, code, ["--debug-query=sexp"]).errors
    if tree := re.search(r"^\(.*", said, re.MULTILINE):
        return tree[0]
    raise Unavailable(f"this ast-grep cannot read {language}. Upgrade it")
