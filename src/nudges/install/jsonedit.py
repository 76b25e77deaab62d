"""Changing a JSON file's value while all the text that need not change stays as it is."""

import copy
import difflib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from nudges.agents import jsontext
from nudges.agents.jsontext import Item, Node
from nudges.install.changes import Refused

Settings = dict[str, Any]


def edited(text: str | None, change: Callable[[Settings], None], *, comments: bool = False) -> str | None:
    """`change` alters the value in place. None is a file that is absent, or that we have emptied."""
    source = text if text and text.strip() else "{}\n"
    try:
        root = jsontext.parse(source, comments=comments)
    except jsontext.BadJson as error:
        raise Refused(f"{error}. Mend the file, then try again.", error.line) from None
    if not isinstance(root.value, dict):
        raise Refused("the settings have to be a JSON object. Mend the file, then try again.", 1)
    value = copy.deepcopy(root.value)
    change(value)
    _keep_commented(root, value, source)
    if _print(value) == _print(root.value):
        return text
    result = source[: root.start] + _Writer(source, root).write(root, value, "") + source[root.end :]
    for lost in Counter(jsontext.comments_in(source)) - Counter(jsontext.comments_in(result)):
        line = source.count("\n", 0, source.index(lost)) + 1
        raise Refused("this comment would be lost with what is around it. Move it, then try again.", line)
    return result if value or jsontext.comments_in(result) else None


def branch(parent: Settings, key: str, kind: type = dict) -> Any:
    """The object or list under that key, made if need be."""
    if not isinstance(parent.setdefault(key, kind()), kind):
        shape = "an object" if kind is dict else "a list"
        raise Refused(f'"{key}" has to be {shape}. Mend the file, then try again.')
    return parent[key]


def prune(parent: Settings, *keys: str) -> None:
    """Remove what is empty along a path of keys, from the inside out."""
    if keys and keys[0] in parent:
        if isinstance(parent[keys[0]], dict):
            prune(parent[keys[0]], *keys[1:])
        if parent[keys[0]] in ({}, []):
            del parent[keys[0]]


def _keep_commented(node: Node, value: Settings, source: str) -> None:
    """An object or a list that has been emptied stays for the sake of a comment in it."""
    for item in node.items:
        inner = item.node
        if item.key not in value and inner.items and jsontext.comments_in(source[inner.start : inner.end]):
            value[item.key] = type(inner.value)()
        if isinstance(inner.value, dict) and isinstance(value.get(item.key), dict):
            _keep_commented(inner, value[item.key], source)


def _print(value: object) -> str:
    return json.dumps(value, sort_keys=True)


class _Writer:
    def __init__(self, text: str, root: Node) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        first = root.items[0].lead if root.items else "\n  "
        self.step = _indent(first) if "\n" in first else None  # None: the file is one line.

    def write(self, node: Node, value: Any, indent: str) -> str:
        if _print(node.value) == _print(value):
            return self.text[node.start : node.end]
        if not (isinstance(value, (dict, list)) and type(value) is type(node.value)):
            return self._fresh(value, indent, spread=True)
        spread = any("\n" in item.lead for item in node.items) if node.items else self.step is not None
        inner = _indent(node.items[-1].lead) if spread and node.items else indent + (self.step or "")
        parts: list[tuple[str, str]] = []
        tail, carried = node.tail, ""  # Comments stay when the item that they stood before goes.
        pairs = list(_paired(node, value))
        for index, (item, key, new) in enumerate(pairs):
            if item and key is None:
                carried = self._join(carried, item.lead + item.trail).rstrip()
            elif item:
                body = self.write(item.node, new, inner if spread else indent)
                parts.append((self._join(carried, item.lead) + item.label + body, item.trail))
                carried = ""
            else:
                if not any(later for later, _, _ in pairs[index:]):
                    carried, tail = self._join(carried, tail).rstrip(), tail[len(tail.rstrip()) :]
                space = " " if parts else ""
                lead = self._join(carried, self.newline + inner if spread else space)
                label = f"{json.dumps(key)}: " if isinstance(value, dict) else ""
                parts.append((lead + label + self._fresh(new, inner, spread=spread), ""))
                carried = ""
        if spread and not node.items and "\n" not in tail:
            tail = self.newline + indent
        body = ",".join(part + trail for part, trail in parts)
        if node.comma and parts:
            body += ","
        tail = self._join(carried, tail) if parts or (carried + tail).strip() else ""
        return self.text[node.start] + body + tail + self.text[node.end - 1]

    def _fresh(self, value: object, indent: str, *, spread: bool) -> str:
        text = json.dumps(value, indent=self.step if spread else None)
        return text.replace("\n", self.newline + indent)

    def _join(self, comments: str, blank: str) -> str:
        last = jsontext.comments_in(comments)[-1:]
        open_ended = last and last[0].startswith("//") and not blank.startswith(("\n", "\r"))
        return comments + self.newline + blank if open_ended else comments + blank


def _indent(lead: str) -> str:
    return re.split(r"[^ \t]", lead.rpartition("\n")[2])[0]


def _paired(node: Node, value: Any) -> Iterator[tuple[Item | None, str | None, Any]]:
    """Each old item with its new key and value. No item: it is new. No key: it goes."""
    if isinstance(value, dict):
        yield from ((one, one.key if one.key in value else None, value.get(one.key)) for one in node.items)
        yield from ((None, key, new) for key, new in value.items() if key not in node.value)
        return
    before, after = [_print(item.node.value) for item in node.items], [_print(new) for new in value]
    for _, i, j, k, m in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        olds, news = node.items[i:j], value[k:m]
        yield from ((item, "", new) for item, new in zip(olds, news, strict=False))
        yield from ((item, None, None) for item in olds[len(news) :])
        yield from ((None, "", new) for new in news[len(olds) :])
