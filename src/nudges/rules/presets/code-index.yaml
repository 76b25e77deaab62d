# Mentions the CodeGraph index when the agent searches or reads source code, until the agent uses it.
rules:
  code-index:
    shell: [{first: grep}, {first: egrep}, {first: fgrep}, {first: rg}, {first: find}]
    on: search
    read: &source
      regex: |-
        (?ix) (^|/)makefile\Z | \.(
          c|h|cc|hh|cpp|hpp|cxx|hxx|cu|cuh|m|mm|rs|go|zig|nim|d|swift|dart|sol|v|sv|vhd|asm|s|f|f90|pas|cbl
          |java|kt|kts|scala|groovy|clj|cljs|cljc|cs|cshtml|razor|fs|fsx|vb|hs|ml|mli|elm|ex|exs|erl|hrl|gleam
          |js|jsx|mjs|cjs|ts|tsx|mts|cts|vue|svelte|astro|liquid|erb|php|py|pyi|pyx|rb|rake|pl|pm|lua|luau|r|jl
          |sh|bash|zsh|ps1|psm1|sql|proto|graphql|tf|nix|el|lisp|scm|rkt|cr|gd
        )\Z
    searches: *source
    hint: >-
      This project has a code index: the codegraph_explore tool, or `codegraph explore` in a shell,
      returns the source and call paths of the symbols in a question in one call.
    every: 60s
    max: 5
    wants: {tool: "*codegraph_explore", shell: codegraph explore}
    examples:
      fires: [rg parse_config, LC_ALL=C grep -rn main src, {on: search}, {read: src/app.py}]
      quiet:
        - git log | grep fix
        - 'DIR="a b" find .'
        - grep ERROR app.log
        - find . -name '*.png'
        - {read: README.MD}
        - {read: logo.png}
