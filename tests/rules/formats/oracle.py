"""Rust's own regex engine, by way of ripgrep, and random patterns to put to it."""

import subprocess

import regex

SUBJECTS = (
    *("a", "ab", "ba ab", "aab\n", "a\nb\n", "\n", "b\r\na\rb", "AB-k_1", "a.b]^", "abab&&~", " \t#a"),
    *("\u00e9\u00c9 \u00df", "\u212a\u017f\u0131\u0130", "\u03a3\u03c2 \u0663", "a{e}\x1c", "bbaaab1"),
)
SINGLES = (
    *"aaabbbkKsi1 -&~.#_]}\u00e9\u03c3",
    *(r"\n", r"\r", r"\t", r"\.", r"\-", r"\^", r"\x61", r"\x{42}", r"\u00e9", r"\{"),
    *(r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\pL", r"\p{Lu}", r"\P{Ll}", r"\p{Greek}"),
)
MEMBERS = (*SINGLES, "a-c", "A-Z", "j-t", "[:alpha:]", "[:^lower:]", "[:punct:]", "&&", "--", "~~", "^")
ASSERTIONS = ("^", "$", r"\A", r"\z", r"\b", r"\B")
FLAGS = ("i", "m", "s", "x", "U", "-i", "im", "i-u", "-u", "sU-m")
REPEATS = ("*", "+", "?", "*?", "+?", "??", "{2}", "{1,}", "{0,2}", "{1,2}?", "*+", "{ 1, 2 }")
NOISE = (*SINGLES, *ASSERTIONS, *REPEATS, *"()[]|{\\,:?", "(?", "(?i)", "(?x)", "[^", "(?P<n>", "(?=", r"\1")


def pattern(random, depth=0):
    def atom():
        kind = random.random()
        if kind < 0.5 or depth > 2:
            return random.choice(SINGLES)
        if kind < 0.65:
            return bracketed(random)
        if kind < 0.75:
            return random.choice(ASSERTIONS)
        return f"({random.choice(('', '', '?:', f'?{random.choice(FLAGS)}:'))}{pattern(random, depth + 1)})"

    def branch():
        flags = f"(?{random.choice(FLAGS)})" * (random.random() < 0.25)
        repeated = (atom() + random.choice(REPEATS) * (random.random() < 0.4) for _ in range(3))
        return flags + "".join(list(repeated)[: random.choice((0, 1, 1, 1, 2, 2, 2, 3))])

    return "|".join(branch() for _ in range(random.choice((1, 1, 1, 2, 3))))


def bracketed(random):
    members = (bracketed(random) if random.random() < 0.15 else random.choice(MEMBERS) for _ in range(3))
    return f"[{'^' * (random.random() < 0.3)}{''.join(list(members)[: random.randint(1, 3)])}]"


def noise(random):
    return "".join(random.choices(NOISE, k=random.randint(1, 6)))


class Rust:
    def __init__(self, folder, program="rg"):
        self.folder, self.program = folder, program
        for number, subject in enumerate(SUBJECTS):
            (folder / f"{number:02}").write_bytes(subject.encode())

    def rejects(self, source):
        return self._run("--regexp", source).returncode == 2

    def first_matches(self, source, groups):
        """For each subject None, or the text before the first match, the match and its groups.

        One match covers the whole file, so ripgrep's own handling of lines has no say. The result is None
        if this ripgrep is too old for the pattern.
        """
        whole = rf"(?-m)\A((?s:.*?))({source}(?x)" + "\n" + r")(?s:.*)\z"
        fields = "\x01".join(f"${{{number}}}" for number in range(1, groups + 3))
        done = self._run("--regexp", whole, "--replace", f"{fields}\x02", "--with-filename")
        if done.returncode == 2:
            return None
        found = dict.fromkeys(SUBJECTS)
        for record in done.stdout.decode().split("\x02\n")[:-1]:
            name = record[:2]
            text = record[3:].replace(f"\n{name}:", "\n")
            found[SUBJECTS[int(name)]] = text.split("\x01")
        return found

    def _run(self, *arguments):
        argv = [self.program, "--no-config", "--multiline", "--text", "--threads", "1", *arguments]
        return subprocess.run(argv, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True)


def first_matches(translation):
    """The same, by the translation."""
    numbered = [name for key, name in translation.groups.items() if key.isdigit()]
    found = {subject: regex.search(translation.expression, subject) for subject in SUBJECTS}
    return {
        subject: match and [subject[: match.start()], *(match[name] or "" for name in numbered)]
        for subject, match in found.items()
    }


def disagreement(rust, source, translation):
    """The subjects on which the two differ, each with Rust's result and ours."""
    theirs = rust.first_matches(source, sum(key.isdigit() for key in translation.groups) - 1)
    if theirs is None:
        return None
    ours, compared = first_matches(translation), slice(1 if translation.vague else None)
    return {
        subject: (theirs[subject], ours[subject])
        for subject in SUBJECTS
        if (theirs[subject] or [])[compared] != (ours[subject] or [])[compared]
    }
