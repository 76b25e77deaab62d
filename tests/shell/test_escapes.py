import subprocess

import pytest

from nudges.shell.commands import read
from tests.programs import require


@pytest.mark.parametrize(
    "text",
    [
        *(
            r"\x6epm",
            r"\156pm",
            r"\u006epm",
            r"\U0000006epm",
            r"\x6",
            r"\xg",
            r"\1011",
            r"\xc3\xa9",
            r"\u00e9",
        ),
        *(r"\a\b\e\E\f\n\r\t\v", r"\\\'\"\?", r"\cA", r"\q\8", r"a\0b", "é\\n"),
    ],
)
def test_an_escape_is_decoded_as_bash_decodes_it(text):
    require("bash")
    line = f"printf %s $'{text}'z"
    real = subprocess.check_output(["bash", "-c", line], env={"LC_ALL": "C.UTF-8"}).decode()
    assert read(line).commands[0].node.words[-1].text == real
