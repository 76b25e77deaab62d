# Asks you before an agent changes a rule file, or the entries that call nudges.
rules:
  ask-before-changing-rules:
    edit:
      - is: rule-file
      # These would become rule files.
      - nudges.yaml
      - nudges.yml
      - .nudges.json
      - .nudge.yaml
      - .nudge.yml
      - .nudge/**/*.yaml
      - .nudge/**/*.yml
      - ~/.config/nudges/
    ask: This changes the rules that guide the agent. If one is wrong, say why, and let the user decide.
    examples: {fires: [nudges.yaml, {shell: rm nudges.yaml}], quiet: [docs/nudges.md, .nudges/notes/fix.md]}

  ask-before-changing-hooks:
    edit:
      - //**/.claude/settings.json
      - //**/.claude/settings.local.json
      - //**/.codex/hooks.json
      - //**/.codex/config.toml
      - //**/.cursor/hooks.json
      - //**/.gemini/settings.json
      - //**/hooks/nudges*.json
      - //**/plugins/nudges*.js
      - //**/.openclaw/openclaw.json
      - //**/.openclaw/nudges-plugin/
      - //**/.git/hooks/pre-commit
      - //**/.git/hooks/pre-push
      - .husky/pre-commit
      - .husky/pre-push
      # No agent is started in these.
      - &samples
        not: [fixtures/, __fixtures__/, testdata/, test/, tests/, examples/, templates/, node_modules/]
    shell:
      - nudges uninstall
      - nudges init --force
      - git config core.hooksPath *
      - command: rm -r
        paths: [{regex: '(^|/)\.(claude|codex|cursor|gemini|opencode|husky|git/hooks)/?$'}, *samples]
    made-by: [nudges init, nudges install, nudges uninstall]
    ask: This changes the settings that call nudges. If they are wrong, say why, and let the user decide.
    examples:
      fires: [.claude/settings.json, {shell: nudges uninstall}]
      quiet: [.claude/rules/api.md, {shell: rm -rf fixtures/a/.claude}]
