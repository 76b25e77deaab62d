import random
from collections import Counter

import pytest
import regex

from nudges.engine.matching.patterns import match_places
from nudges.front.literals import flatten, fold, present
from nudges.model.area import Place
from nudges.model.rule import Trigger
from nudges.rules.formats.attune import rust_glob
from nudges.rules.formats.attune.rust_regex import translate
from nudges.rules.problems import ConfigError
from tests import programs
from tests.rules.formats import oracle

# A pattern, a text, and every match that Rust finds in it.
MEANINGS = [
    (r"a$", "a\n", []),
    (r"a\z", "a a", ["a"]),
    (r"(?m)^a$", "a\na\r\n", ["a"]),
    (r"(?mR)^a$", "a\r\na\ra", ["a", "a", "a"]),
    (r"(?R).+", "a\rb", ["a", "b"]),
    (r"(?U)a+", "aa", ["a", "a"]),
    (r"(?U)a+?", "aa", ["aa"]),
    (r"a*+a", "aa", ["aa"]),
    (r"a(?i)b|c", "AB aB C", ["aB", "C"]),
    (r"(a(?i)b)c", "aBC aBc", ["aBc"]),
    (r"(?i)i", "I\u0130\u0131", ["I"]),
    (r"(?i)k", "\u212a", ["\u212a"]),
    (r"(?i-u)k", "\u212aK", ["K"]),
    ("(?i)\u00df", "ss \u1e9e", ["\u1e9e"]),
    (r"(?i)[^a]", "aAb", ["b"]),
    (r"(?i)\P{Lu}", "aA1", ["1"]),
    (r"[a-z&&[^aeiou]]+", "abc&", ["bc"]),
    (r"[\w--\d]+", "a1-b", ["a", "b"]),
    (r"[a-c~~b-d]", "abcd~", ["a", "d"]),
    (r"[^\w\W]", "a ", []),
    (r"[]a]+", "a]", ["a]"]),
    (r"[[:alpha:]]+", "a\u00e9", ["a"]),
    (r"\s", "\x1c\u00a0", ["\u00a0"]),
    (r"\p{Greek}+", "a\u03b1\u03b2", ["\u03b1\u03b2"]),
    (r"\p{Sc}\p{IsUppercase_Letter}\p{White_Space}\p{scx=Latn}", "$A a", ["$A a"]),
    (r"\<a\>", "a ab <a>", ["a", "a"]),
    (r"\b{start}a|b\b{end}", "ab ba", ["a", "b"]),
    (r"(?-u:\b)a", "\u00e9a", ["a"]),
    ("(?x) a b # c\n [ d ] \\ ", "abd ab  ", ["abd "]),
    (r"\x{1F600}\u0061", "\U0001f600a", ["\U0001f600a"]),
    (r"a*", "baac", ["", "aa", ""]),
    (r"a??", "aa", ["", "", ""]),
]
REFUSED = [
    (r"a(?=b)", "lookahead"),
    (r"(?<!a)b", "lookbehind"),
    (r"(a)\1", "backreferences"),
    (r"a\Z", r"Write \z"),
    (r"(?>a)", "no such group"),
    (r"(?P=a)", "no such group"),
    (r"(?ii)a", "each once"),
    (r"a{e<=1}", "a count is"),
    (r"a{,3}", "a count is"),
    (r"a{3,1}", "a count is"),
    (r"fn main\(\) {", "a count is"),
    (r"(?i)*", "nothing to repeat"),
    (r"[\d-a]", "a range"),
    (r"[[]", "not closed"),
    (r"(a", "not closed"),
    (r"a)", "closes nothing"),
    (r"(?<a>.)(?<a>.)", "name of its own"),
    (r"\p{InGreek}", "no general category"),
    (r"\p{Age=6.0}", "no general category"),
    (r"\p{sc!=Greek}", "no one meaning"),
    (r"(?-u)[^a]", "part of a character"),
    (r"\x{D800}", "no character"),
    (r"(a{1000}){1000}", "too large"),
    ("(" * 500 + ")" * 500, "nests"),
    ("[" * 500 + "a" + "]" * 500, "nests"),
    ("a" + "*" * 500, "nests"),
    ("[a" + "~~b" * 60 + "]", "too many operations"),
]


@pytest.fixture(scope="module")
def rust(tmp_path_factory):
    programs.require("rg")
    return oracle.Rust(tmp_path_factory.mktemp("subjects"))


def translations(seed, count, make=oracle.pattern):
    chance = random.Random(seed)
    for source in (make(chance) for _ in range(count)):
        try:
            yield source, translate(source)
        except ConfigError:
            yield source, None


@pytest.mark.parametrize(("source", "text", "matches"), MEANINGS)
def test_a_pattern_keeps_its_rust_meaning(source, text, matches):
    assert [found[0] for found in regex.finditer(translate(source).expression, text)] == matches


@pytest.mark.parametrize(("source", "reason"), REFUSED, ids=lambda value: value[:20])
def test_what_cannot_be_translated_is_named(source, reason):
    with pytest.raises(ConfigError) as caught:
        translate(source)
    assert reason in caught.value.message


def test_groups_keep_their_numbers_and_names():
    translation = translate(r"(a)(?<b.c[0]>b)(?P<d>c)?")
    found = regex.match(translation.expression, "ab")
    groups = {theirs: found[ours] for theirs, ours in translation.groups.items()}
    assert groups == {"0": "ab", "1": "a", "2": "b", "b.c[0]": "b", "3": None, "d": None}


def test_random_patterns_match_as_in_ripgrep(rust):
    compared = 0
    for source, translation in translations(1, 300):
        if translation and (differences := oracle.disagreement(rust, source, translation)) is not None:
            assert not differences, source
            compared += 1
    assert compared > 200


def test_the_oracle_notices_a_wrong_translation(rust):
    pythons_own = translate("b$")._replace(expression="(?P<g0>b$)")
    assert "aab\n" in oracle.disagreement(rust, "b$", pythons_own)


def test_noise_is_translated_or_refused_as_ripgrep_has_it(rust):
    outcomes = Counter()
    for source, translation in translations(2, 250, oracle.noise):
        rejected = rust.rejects(source)
        outcomes[rejected] += 1
        # Older versions reject an empty class, and a class that ends in an operator.
        if not regex.search("&&|--|~~", source):
            assert (translation is None) == rejected, source
    assert min(outcomes[True], outcomes[False]) > 50


def test_literals_never_hide_a_match():
    narrowed = 0
    for source, translation in translations(3, 600):
        for subject in oracle.SUBJECTS if translation and translation.literals else ():
            if regex.search(translation.expression, subject):
                narrowed += 1
                assert present(translation.literals, fold(subject)), source
                assert present(translation.literals, flatten(subject)), source
    assert narrowed > 100


def test_literals_spare_the_regex_engine():
    assert translate(r"(?i)^(npm|yarn) Install\b").literals == ((" install",), ("npm", "yarn"))


@pytest.mark.parametrize(
    ("glob", "matching", "others"),
    [
        ("*.rs", ["a.rs", "src/a.rs", ".a.rs"], ["a.RS", "a.rs/b"]),
        ("src/*.rs", ["src/a.rs", "src/deep/a.rs"], ["lib/src/a.rs"]),
        ("**/tests/**", ["tests/a", "x/tests/a/b"], ["tests", "mytests/a"]),
        ("a/**/b", ["a/b", "a/x/y/b"], ["ab", "a/xb"]),
        ("*/src/*", ["src/a", "x/src/a"], ["xsrc/a"]),
        ("./a?c", ["abc", "a/c"], ["ac"]),
        ("[!a-c][]x]", ["d]", "dx"], ["ax", "dy"]),
        ("[z-a]", [], ["z", "m"]),
        ("{a,b}\\.c", ["{a,b}\\.c"], ["a.c"]),
        ("/project/*.rs", ["a.rs"], ["a.py"]),
    ],
)
def test_a_glob_keeps_its_rust_meaning(glob, matching, others):
    trigger = Trigger("edit", (rust_glob.glob(glob),))
    names = [*matching, *others]
    assert [name for name in names if match_places(trigger, [Place(name, f"/project/{name}")])] == matching


@pytest.mark.parametrize("glob", ["**.rs", "a**/b", "***", "[a", "[!]", "[]"])
def test_a_glob_that_rust_rejects_is_named(glob):
    with pytest.raises(ConfigError):
        rust_glob.glob(glob)
