# Stops an agent from silencing a test, the linter or the type checker in place of mending the code.
rules:
  no-skipped-tests:
    edit: &source
      - "*.py"
      - "*.js"
      - "*.jsx"
      - "*.mjs"
      - "*.cjs"
      - "*.ts"
      - "*.tsx"
      - "*.mts"
      - "*.vue"
      - "*.svelte"
      - "*.go"
      - "*.rs"
      - "*.java"
      - "*.kt"
      - "*.cs"
      - "*.rb"
      - "*.c"
      - "*.cc"
      - "*.cpp"
      - "*.h"
      - "*.sh"
      # Generators and other people write these.
      - "!vendor/"
      - "!third_party/"
      - "!node_modules/"
      - "!dist/"
      - "!generated/"
      - "!__generated__/"
      - "!gen/"
      - "!*.gen.*"
      - "!*.generated.*"
      - "!*_pb2*.py"
      - "!*_pb.*"
      - "!*.pb.*"
      - "!*.min.js"
      - "!*.d.ts"
      - "!*.Designer.cs"
    # A skip with a condition, as for one platform, stays free.
    adds:
      - regex: '(?m)^[ \t]*(?:@|pytestmark *= *\[?)(?:pytest\.)?mark\.skip\b'
      - regex: '(?m)^[ \t]*@(?:pytest\.)?mark\.xfail(?:\(\s*(?:reason|\))|$)'
      - regex: '(?m)^[ \t]*@unittest\.skip\b'
      - regex: '(?m)^[ \t]*(?:async )?def test.*:(?:\s*#.*)*\s+(?:pytest\.skip|self\.skipTest)\('
      - regex: '(?m)^[ \t]*(?:it|test|describe|suite|context)(?:\.\w+)?\.(?:skip|only|fixme)(?:\.each\b|\(\s*["''`]|\([\w.]+, *(?:\(|async|function))'
      - regex: '(?m)^[ \t]*(?:it|test|describe)\(.*\{ *(?:skip|only): *true\b'
      - regex: '(?m)^[ \t]*(?:xit|xtest|xdescribe|xcontext|fit|fdescribe)[( ]["''`]'
      - regex: '\*testing\.T\) *\{(?:\s*(?://.*|t\.Parallel\(\)))*\s+t\.Skip(?:Now|f)?\('
      - regex: '(?m)^[ \t]*#\[ignore\b'
      - regex: '(?m)^[ \t]*(?:@Test +)?@Disabled\b'
      - regex: '@Ignore\b.*\s*@Test\b|@Test\s+@Ignore\b'
      - regex: '(?m)^[ \t]*\[(?:Fact|Theory)\(Skip *='
      - regex: '(?m)^[ \t]*\[Ignore\("'
    block: >-
      This skips a test, or runs one in place of all. Mend the test or the code. To run one test, name it on the
      command line. If it cannot be mended, tell the user.
    examples:
      fires:
        - {edit: tests/test_a.py, content: "@pytest.mark.skip(reason='flaky')"}
        - {edit: a.test.ts, content: "it.only('adds', () => {})"}
      quiet:
        - {edit: tests/test_a.py, content: "@pytest.mark.skipif(WINDOWS, reason='no fork')"}
        - {edit: a.ts, content: "rows.skip(10)"}

  no-suppressions:
    edit: *source
    adds:
      - regex: '(?im)(?<!\S)# *(?:(?:ruff|flake8): *)?noqa(?::| *(?:#|$))'
      - regex: '(?<!\S)# *(?:type|pyright|ty|mypy): *ignore\b'
      - regex: '(?<!\S)# *(?:pylint: *|rubocop:|shellcheck )disable\b'
      - regex: '(?<![^\s{])(?://|/\*) *(?:eslint-disable|oxlint-disable|biome-ignore)\b'
      - regex: '(?<![^\s{])(?://|/\*) *@ts-(?:ignore|nocheck|expect-error)\b'
      - regex: '(?<!\S)// ?(?:nolint|NOLINT|lint:ignore)'
      - regex: '(?m)^[ \t]*#!?\[(?:allow|expect)\('
      - regex: '(?m)^[ \t]*@(?:file:)?Suppress(?:Warnings)?\('
      - regex: '(?m)^[ \t]*#pragma warning[ (]+disable\b'
    block: This silences the linter or the type checker. Mend what it reports. If it is wrong, tell the user.
    examples:
      fires: [{edit: a.py, content: "import os  # noqa: F401"}, {edit: a.ts, content: "// @ts-ignore"}]
      quiet: [{edit: a.py, content: "# Ignore the type of the key."}, {edit: a_pb2.py, content: "# type: ignore"}]
