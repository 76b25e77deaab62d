import json
from importlib.metadata import PathDistribution

import pytest

from nudges import __version__
from nudges.install import upgrade

URL = "https://git.example/nudges.git"
BRANCH = {"url": URL, "vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}
COMMIT = {"url": URL, "vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "abc"}}
FOLDER = {"url": "file:///my%20code", "dir_info": {"editable": True}}


@pytest.mark.parametrize(
    ("origin", "installer", "receipt", "expected"),
    [
        (BRANCH, "pip", "", [f"py -m pip install --force-reinstall git+{URL}@main"]),
        (COMMIT, "uv", "uv-receipt.toml", [f"uv tool install --force --reinstall git+{URL}"]),
        (BRANCH, "pip", "pipx_metadata.json", [f"pipx install --force git+{URL}@main"]),
        (FOLDER, "uv", "", ["uv pip install --python py --reinstall --editable '/my code'"]),
        ({}, "pip", "", []),
    ],
)
def test_an_upgrade_comes_from_where_this_copy_came(tmp_path, origin, installer, receipt, expected):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    (tmp_path / "INSTALLER").write_text(installer)
    (tmp_path / receipt).touch()
    assert upgrade.commands(PathDistribution(tmp_path), "py", tmp_path) == expected


@pytest.mark.parametrize(
    ("origin", "wanted"), [(BRANCH, f"'nudges[patterns] @ git+{URL}@main'"), (FOLDER, "'/my code[patterns]'")]
)
def test_an_upgrade_keeps_the_extra(tmp_path, origin, wanted):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    [command] = upgrade.commands(PathDistribution(tmp_path), "py", tmp_path, patterns=True)
    assert command.endswith(f" {wanted}")


def test_update_never_installs_the_bare_name(nudges):
    installs = [line.split() for line in nudges("update").splitlines() if " install " in line]
    assert installs and all("nudges" not in words for words in installs)


def test_the_changelog_has_an_entry_for_this_version(nudges):
    assert nudges("whats-new").startswith(f"nudges {__version__}\n")
    assert nudges(f"whats-new --version v{__version__}") == nudges("whats-new")
    assert __version__ in nudges("whats-new --version 9", 2).partition("Choose from:")[2]
