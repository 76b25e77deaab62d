# Keeps keys and credentials out of the conversation, and tokens out of the repository.
rules:
  no-reading-secrets:
    read:
      - //**/.env
      - //**/.env.*
      - //**/*.env
      - //**/.dev.vars
      - //**/id_rsa*
      - //**/id_dsa*
      - //**/id_ecdsa*
      - //**/id_ed25519*
      - //**/ssh_host_*_key
      - //**/*.key
      - //**/*key*.pem
      - //**/*private*.pem
      - //**/*.p12
      - //**/*.pfx
      - //**/*.ppk
      - //**/.aws/credentials
      - //**/.git-credentials
      - //**/.netrc
      - //**/application_default_credentials.json
      - ~/.ssh/*.pem
      - ~/.aws/sso/cache/
      - ~/.azure/*token*
      - ~/.azure/*Token*
      - ~/.config/gcloud/*.db
      - ~/.config/gcloud/legacy_credentials/
      - ~/.config/gh/hosts.yml
      - ~/.cargo/credentials*
      - ~/.docker/config.json
      - ~/.kube/config
      - ~/.npmrc
      - ~/.pypirc
      # Examples, public halves, and a Python environment that is called .env.
      - "!//**/*.example"
      - "!//**/*example.*"
      - "!//**/*.sample"
      - "!//**/*sample.*"
      - "!//**/*.template"
      - "!//**/*template.*"
      - "!//**/*.tpl"
      - "!//**/*.d.ts"
      - "!//**/.env*.dist"
      - "!//**/.env.defaults"
      - "!//**/.env.schema"
      - "!//**/*.pub"
      - "!//**/*pub*.pem"
      - "!//**/*pub*.key"
      - "!//**/*.env/"
    block: &unread >-
      This file has secrets, and all that you read stays in the conversation. Read its example if it has one, let the
      program load it, or ask the user.
    examples:
      fires: [.env, api/.env.production, ~/.ssh/id_ed25519, ~/.aws/credentials, {shell: grep KEY .env}]
      quiet: [.env.example, ~/.ssh/id_ed25519.pub, certs/fullchain.pem, {shell: cp .env.example .env}]

  no-reading-secrets-by-mcp:
    tool: mcp__*__read*
    args:
      path:
        - regex: '(^|/)(\.env(\.[^/]+)?|id_(rsa|dsa|ecdsa|ed25519)[^/]*|\.aws/credentials|\.netrc|\.git-credentials)$'
        - regex: '(\.(key|p12|pfx|ppk)|(key|private)[^/]*\.pem)$'
        - not: {regex: '\.(example|sample|template|dist|defaults|schema|pub)$|pub[^/]*\.(pem|key)$'}
    block: *unread
    examples:
      fires: [{tool: mcp__filesystem__read_text_file, args: {path: /srv/app/.env}}]
      quiet: [{tool: mcp__filesystem__read_text_file, args: {path: /srv/app/.env.example}}]

  no-adding-tokens:
    edit: "*"
    ignored: false
    # Most pass over placeholders: a word such as EXAMPLE, or one character six times in a row.
    adds:
      - regex: '\bAKIA(?!\w*(EXAMPLE|(\w)\2{5}))[A-Z2-7]{16}\b'
      - regex: '\b(?:ghp_|gho_|ghu_|ghs_|ghr_)(?!\w*(EXAMPLE|(\w)\2{5}))[A-Za-z0-9]{36}\b'
      - regex: '\bgithub_pat_(?!\w*(EXAMPLE|(\w)\2{5}))\w{82}\b'
      - regex: '\bglpat-(?![\w-]*(EXAMPLE|(\w)\2{5}))(?=[\w-]*\d)[\w-]{20,}'
      - regex: '\b(?:xoxb|xoxp)-\d{8,}-\d{8,}-(?![\w-]*(EXAMPLE|(\w)\2{5}))[\w-]{24,}'
      - regex: '\b[sr]k_live_(?!\w*(EXAMPLE|(\w)\2{5}))[A-Za-z0-9]{24,}'
      - regex: '\bsk-ant-(?![\w-]*(EXAMPLE|(\w)\2{5}))[\w-]{80,}'
      - regex: '\bsk-[\w-]{20,200}T3BlbkFJ[\w-]{20,}'
      - regex: '\bAIza(?![\w-]*(EXAMPLE|(\w)\2{5}))[\w-]{35}(?![\w-])'
      - regex: '\bnpm_(?!\w*(EXAMPLE|(\w)\2{5}))(?=\w*\d)[A-Za-z0-9]{36}\b'
      - regex: '\bpypi-AgEIcHlwaS5vcmc[\w-]{50,}'
      - regex: '-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\r|\\n)+[A-Za-z0-9+/]{60}'
    redact: true
    block: >-
      This looks like a real token, and the file can be committed. Read it from an environment variable, or from a
      file that Git ignores. In a test or a document, write a placeholder with EXAMPLE in it.
    examples:
      # With an escape in it, so that no scanner takes this file for a leak.
      fires: [{edit: app.py, content: "KEY = 'AK\x49AQ7R2M4T6W3Z5B7D2'"}]
      quiet:
        - {edit: app.py, content: "KEY = 'AKIAIOSFODNN7EXAMPLE'"}
        - {edit: .env, content: "KEY=AK\x49AQ7R2M4T6W3Z5B7D2", ignored: true}
