# Mentions the CodeGraph index when the agent searches or reads source code, until the agent uses it.
rules:
  code-index:
    shell: [{first: grep}, {first: egrep}, {first: fgrep}, {first: rg}, {first: find}]
    on: search
    read:
      - "*"
      - "//**"
      - not: {regex: '(?i)\.(md|json|yaml|yml|toml|txt|lock)\Z'}
    hint: >-
      This project has a code index: the codegraph_explore tool, or `codegraph explore` in a shell,
      returns the source and call paths of the symbols in a question in one call.
    every: 60s
    max: 5
    wants: {tool: "*codegraph_explore", shell: codegraph explore}
    examples:
      fires: [rg parse_config, LC_ALL=C grep -rn main src, {on: search}, {read: src/app.py}]
      quiet: [git log | grep fix, 'DIR="a b" find .', {read: README.MD}, {read: uv.lock}]
