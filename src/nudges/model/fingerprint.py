"""What the journal keeps in place of anything private."""

from hashlib import blake2b

CHUNK = 1 << 20


def fingerprint(*parts: str) -> str:
    state = blake2b(digest_size=16)
    for part in parts:
        if len(part) > CHUNK and part.isascii():  # Its size is known, so it need not be copied whole.
            state.update(b"%d:" % len(part))
            for start in range(0, len(part), CHUNK):
                state.update(part[start : start + CHUNK].encode())
        else:
            data = part.encode("utf-8", "surrogatepass")
            state.update(b"%d:" % len(data))
            state.update(data)
    return state.hexdigest()


def masked(identifier: str) -> str:
    """An id's fingerprint; no id stays no id."""
    return identifier and fingerprint(identifier)


def digest(content: str | None) -> str:
    """A file's fingerprint; a file that does not exist has none."""
    return "" if content is None else fingerprint(content)
