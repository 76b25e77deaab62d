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
    # A new file may have tests that are still pending. A skip with a condition, as for one platform, is free too.
    new: false
    adds:
      - regex: '(?m)^[ \t]*(?:@|pytestmark *= *\[?)(?:pytest\.)?mark\.skip\b'
      - regex: '(?m)^[ \t]*@(?:pytest\.)?mark\.xfail(?:\(\s*(?:reason|\))|$)'
      - regex: '(?m)^[ \t]*@unittest\.skip\b'
      - regex: '(?m)^[ \t]*(?:async )?def test.*:(?:\s*#.*)*\s+(?:pytest\.skip|self\.skipTest)\('
      - regex: '(?m)^[ \t]*(?:it|test|describe|suite|context)(?:\.\w+)?\.(?:skip|fixme)(?:\.each\b|\(\s*["''`]|\([\w.]+, *(?:\(|async|function))'
      - regex: '(?m)^[ \t]*(?:it|test|describe)\(.*\{ *skip: *true\b'
      - regex: '(?m)^[ \t]*(?:xit|xtest|xdescribe|xcontext)[( ]["''`]'
      - regex: '\*testing\.T\) *\{(?:\s*(?://.*|t\.Parallel\(\)))*\s+t\.Skip(?:Now|f)?\('
      - regex: '(?m)^[ \t]*#\[ignore\b'
      - regex: '(?m)^[ \t]*(?:@Test +)?@Disabled\b'
      - regex: '@Ignore\b.*\s*@Test\b|@Test\s+@Ignore\b'
      - regex: '(?m)^[ \t]*\[(?:Fact|Theory)\(Skip *='
      - regex: '(?m)^[ \t]*\[Ignore\("'
    block: This skips a test. Mend the test or the code. If it cannot be mended, tell the user.
    examples:
      fires:
        - {edit: tests/test_a.py, content: "@pytest.mark.skip(reason='flaky')"}
        - {edit: a.test.ts, content: "it.skip('adds', () => {})"}
      quiet:
        - {edit: tests/test_a.py, content: "@pytest.mark.skipif(WINDOWS, reason='no fork')"}
        - {edit: a.ts, content: "rows.skip(10)"}
        - {edit: a.test.ts, content: "it.skip('adds', () => {})", new: true}

  no-focused-tests:
    edit: *source
    adds:
      - regex: '(?m)^[ \t]*(?:it|test|describe|suite|context)(?:\.\w+)?\.only(?:\.each\b|\(\s*["''`]|\([\w.]+, *(?:\(|async|function))'
      - regex: '(?m)^[ \t]*(?:it|test|describe)\(.*\{ *only: *true\b'
      - regex: '(?m)^[ \t]*(?:fit|fdescribe)[( ]["''`]'
    block: This runs one test in place of all. To run one test, name it on the command line.
    examples: {fires: [{edit: a.test.ts, content: "it.only('adds', () => {})"}]}

  no-suppressions:
    edit: *source
    # Each passes over a suppression that names its rule and then, on the same line, gives a reason.
    adds:
      - regex: '(?im)(?<!\S)# *(?:(?:ruff|flake8): *)?noqa(?::(?! *[A-Z]+\d+(?:[, ]+[A-Z]+\d+)*+ +(?:[-#(:–—]+ *)?(?!type:|pragma|nosec|fmt:)\w+[^\n]{3})| *(?:#|$))'
      - regex: '(?<!\S)# *(?:type|pyright|ty|mypy): *ignore\b(?!\[[^\]\n]+\] +[-#]+ *(?!noqa|pragma|\w+: *(?:ignore|disable))\w+[^\n]{3})'
      - regex: '(?<!\S)# *(?:pylint: *|rubocop:|shellcheck )disable\b(?![= ](?!all\b)\w[\w/, -]*? +(?:#|--) *(?!noqa|type:)\w+[^\n]{3})'
      - regex: '(?<![^\s{])(?://|/\*) *(?:eslint|oxlint)-disable\b(?!(?:-next-line|-line)? +[\w@][^\n]*? --+ +\w)'
      - regex: '(?<![^\s{])(?://|/\*) *biome-ignore\b(?![\w-]* +\w+/[\w/()]+: *\w)'
      # TypeScript cannot name a rule. Of its three forms, only this one fails once it is needless.
      - regex: '(?<![^\s{])(?://|/\*) *@ts-(?:ignore\b|nocheck\b|expect-error\b(?![-: ]+\w+ +\w))'
      - regex: '(?<!\S)// ?nolint(?!:(?!all\b)[\w, -]+// *\w)'
      - regex: '(?<!\S)// ?NOLINT(?!\w*\([^)\n*]+\)[-:/ ]+\w)'
      - regex: '(?<!\S)// ?lint:ignore(?! +\w[\w,]* +\w)'
      - regex: '(?m)^[ \t]*#!?\[(?:allow|expect)\((?![^\]]*\breason *= *"\w|[^\n]*\] *// *\w)'
      - regex: '(?m)^[ \t]*@(?:file:)?Suppress(?:Warnings)?\((?!(?!"all")[^\n]*\) *// *\w)'
      - regex: '(?m)^[ \t]*#pragma warning[ (]+disable\b(?![ :]+\w[^\n/]*// *\w)'
    block: >-
      This silences the linter or the type checker. Mend what it reports. If it is wrong, name the one rule and give
      the reason on the same line, or tell the user.
    examples:
      fires: [{edit: a.py, content: "import os  # noqa: F401"}, {edit: a.ts, content: "// @ts-ignore"}]
      quiet:
        - {edit: a.py, content: "# Ignore the type of the key."}
        - {edit: a.go, content: "open(path) //nolint:gosec // The path is fixed."}
        - {edit: a_pb2.py, content: "# type: ignore"}
