"""What `cmd /c` is given to run, as the Bash that does the same. It covers lists, pipes and the built-ins."""

import re

from nudges.shell.syntax import Word

_TOKEN = r"""&&|\|\||\d?>&\d|\d?>>?|[&|<]|(?:"[^"]*"?|\^.|[^\s&|<>"^()])+"""
_JOINTS = {"&": ";", "&&": "&&", "||": "||", "|": "|"}
_BUILT_IN = {
    **dict.fromkeys(("rd", "rmdir"), "rmdir"),
    **dict.fromkeys(("del", "erase"), "rm"),
    **dict.fromkeys(("move", "ren", "rename"), "mv"),
    **dict.fromkeys(("cd", "chdir"), "cd"),
    **dict.fromkeys(("md", "mkdir"), "mkdir"),
    "copy": "cp",
    "type": "cat",
    "set": "export",
}
_FOLDERS = {
    **dict.fromkeys(("USERPROFILE", "HOMEPATH", "HOME"), "${HOME}"),
    **dict.fromkeys(("SYSTEMROOT", "WINDIR"), "C:/Windows"),
    "APPDATA": "${HOME}/AppData/Roaming",
    "LOCALAPPDATA": "${HOME}/AppData/Local",
    "HOMEDRIVE": "",
    "CD": "${PWD}",
}


def script_of(words: list[Word]) -> str | None:
    texts = [word.text for word in words]
    # Git's Bash needs `//c`.
    start = next((at + 1 for at, text in enumerate(texts) if text.lower() in ("/c", "//c", "/k")), 0)
    if not start:
        return None
    given = texts[start:]
    line = given[0] if len(given) == 1 else " ".join(f'"{text}"' if " " in text else text for text in given)
    parts: list[str] = []
    command: list[str] = []
    for token in [*re.findall(_TOKEN, line), "&"]:
        if token in _JOINTS:
            parts += *_translated(command), _JOINTS[token]
            command = []
        else:
            command.append(token)
    return " ".join(parts)


def _translated(tokens: list[str]) -> list[str]:
    lower = [token.lower().removeprefix("@") for token in tokens]
    if lower[:1] == ["if"] and "exist" in lower[1:3]:
        start = lower.index("exist") + 2
        tokens, lower = tokens[start:], lower[start:]
    if lower[:1] == ["call"]:
        tokens, lower = tokens[1:], lower[1:]
    if not tokens or lower[0] == "rem":
        return [":"]
    if lower[0] not in _BUILT_IN:
        return [_word(token) for token in (lower[0], *tokens[1:])]
    switches = [token for token in lower[1:] if re.fullmatch(r"(/[a-z](:\S*)?)+", token)]
    program = _BUILT_IN[lower[0]]
    if program in ("rm", "rmdir") and "/s" in "".join(switches):
        program = "rm -r"
    return [program, *(_word(token) for token in tokens[1:] if token.lower() not in switches)]


def _word(token: str) -> str:
    if re.fullmatch(r"\d?>.*|<", token):
        return token
    if token.lower() == "nul":
        return "/dev/null"
    text = re.sub(r'\^(.)|"', r"\1", token).replace("\\", "/").replace("*.*", "*")
    quoted = re.sub(r"[^\w/.:=*?%+-]", r"\\\g<0>", text)
    return re.sub(r"%(\w+)%", lambda found: _FOLDERS.get(found[1].upper(), f"${{{found[1]}}}"), quoted)
