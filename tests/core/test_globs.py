"""A plain glob is matched without `re`, and has to mean just what its regex does."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nudges.config import patterns
from nudges.config.problems import ConfigError
from nudges.core.matching.patterns import try_text

PARTS = st.sampled_from(["a", "b", "*", "**", "*a", "a*", "a*b*a", "*.b", "a**"])
GLOBS = st.tuples(
    st.sampled_from(["", "/", "./"]),
    st.lists(PARTS, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
).map("".join)
NAMES = st.sampled_from(["a", "b", "aa", "ab", "aba", "a.b", ".b", "c"])
PATHS = st.tuples(st.lists(NAMES, min_size=1, max_size=4).map("/".join), st.sampled_from(["", "/"])).map(
    "".join
)


@settings(max_examples=600)
@given(GLOBS, st.lists(PATHS, min_size=10, max_size=10))
def test_a_globs_parts_match_what_its_regex_does(glob, paths):
    try:
        pattern = patterns.glob(glob)
    except ConfigError:
        assume(False)
    assume(pattern.parts)
    for path in paths:
        assert try_text(pattern, path) == try_text(pattern.replace(parts=()), path), path
