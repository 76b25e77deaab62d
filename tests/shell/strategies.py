"""Generated shell. Each script comes from one seed: recursive strategies are too slow at this size."""

from random import Random

from hypothesis import strategies as st

randoms = st.integers(0, 2**32).map(Random)

PLAIN_WORDS = (
    *("a", "-rf", "--x=y", "a#b", "é日", "*.py", "{a,b}", "$x", "$#", "$$", "${x:-a b}", "${#x}", "a=b", "2"),
    *("'a; b'", '"a | b"', "'$(no)'", '"\\$(no)"', '"it\'s"', "'\"'", "\\;", "\\'", "a\\ b", "$'a\\'b'"),
    *("done", "fi", "esac", "if", "}", "{}", "!", "]]", "$((1 << 2))", "$(( (1) + 2 ))", '"a\nb"', '")"'),
    *("@(a|b)", "${x//\\}/b}", '"${x:-"a b"}"', "`tick a`", '"`tick a`"', "`tick \\`tock\\``"),
)
WORDS = ("$( @ )", '"a $( @ ) b"', "<( @ )", ">( @ )", "${x:-$( @ )}", "$((1 + $( @ )))", "a$( @ )b")
REDIRECTS = (">f", "2>&1", ">> f", "&>f", "< f", "<<< a", ">|f", "3<>f", "{fd}>f", ">&-")
COMPOUNDS = (
    *("( @ )", "{ @\n}", "{ @; } 2>&1", "if @; then @; fi", "if @\nthen @\nelif @; then @\nelse @\nfi"),
    *("while @; do @; done < f", "until @; do @; done", "for x in a %; do @; done", "for x; do @; done"),
    *("for ((i = 0; i < 3; i++)); do @; done", "select x in a; do @; done", "f() { @; }", "f ()\n( @ )"),
    *("case % in a | b) @;; (c) @;& *) @\nesac", "case x in\n# c\nesac", "case x in a) ;; b) @;;& esac"),
    *("function f { @; }", "[[ a < b && ( -n $( @ ) ) ]]", "[[ $x =~ ^(a|b)+$ ]]", "((x > 1))"),
    "x=(a % # c\n b)",
    *("{ cat <<'E' | one\n$(no) it's )\n E\nE\n}", '{ cat <<E; one\n\\$(no) $(two a) "\nE\n}', "x=%"),
    "{ cat <<-A <<\\B\n\t`two`\n\tA\n`no`\nB\n}",
)


def _fill(random, template, depth):
    makers = {"@": _script, "%": _word}
    return "".join(makers[char](random, depth - 1) if char in makers else char for char in template)


def _word(random, depth):
    if depth > 0 and random.random() < 0.2:
        return _fill(random, random.choice(WORDS), depth)
    return random.choice(PLAIN_WORDS)


def _command(random, depth):
    if depth > 0 and random.random() < 0.4:
        return _fill(random, random.choice(COMPOUNDS), depth)
    text = random.choice(("", "", "", "A=1 ", "A='b c' B= ", ">f ")) + random.choice(("one", "two", "./x"))
    for _ in range(random.randrange(4)):
        text += random.choice((" ", " ", "\t", " \\\n "))
        text += random.choice(REDIRECTS) if random.random() < 0.2 else _word(random, depth)
    return text


def _script(random, depth):
    text = random.choice(("", "", "", "! ")) + _command(random, depth)
    while random.random() < 0.4:
        text += random.choice(("; ", "\n", " && ", " ||\n", " | ", " |& ", " & ", " # it's (\n", "\n\n"))
        text += _command(random, depth)
    return text


scripts = randoms.map(lambda random: _script(random, 3))

FRAGMENTS = (
    *" \t\n;&|()<>\\'\"$`{}[]#!=*-~\0\r\ud800é",
    *(
        "$(",
        "$((",
        "((",
        "))",
        "${",
        "$'",
        "<(",
        "<<",
        "<<-",
        "<<<",
        "<<E\n",
        "\nE\n",
        ";;",
        "&&",
        "||",
        "a=(",
    ),
    *(
        "if ",
        "then ",
        "fi ",
        "for ",
        "in ",
        "do ",
        "done ",
        "case ",
        "esac ",
        "[[ ",
        " ]]",
        "function ",
        "f()",
    ),
    *("time ", "coproc ", "eval ", "bash -c ", "sh ", "sudo ", "env ", "python -m", "find -exec ", "trap "),
    *("git ", "push ", "-f ", "-- ", "cd ", "popd", "set -eo ", "exit ", "export ", "echo ", "printf ", "a"),
    *("rm ", "mv ", "cp -t", "sed -i ", "perl -i ", "dd of=", "xargs -I", "A=1 ", "2", "cat "),
)

noise = randoms.map(lambda random: "".join(random.choices(FRAGMENTS, k=random.randrange(40))))
