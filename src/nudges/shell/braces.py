"""`a{b,c}` is `ab` and `ac`, in a shell's words and in most globs."""

MOST = 64


def alternatives(text: str) -> list[str]:
    done: list[str] = []
    waiting = [text]
    for _ in range(MOST * 2):
        if not waiting:
            break
        one = waiting.pop()
        before, closer, after = one.partition("}")
        start, opener, inside = before.rpartition("{")
        if opener and closer and "," in inside:
            waiting += (start + part + after for part in reversed(inside.split(",")[:MOST]))
        else:
            done.append(one)
    return list(dict.fromkeys(done))
