# Keeps keys and credentials out of the conversation and the repository, and keeps their files safe.
rules:
  mask-results:
    tool: "*"
    shell: "*"
    mask: {is: secret}
    examples:
      fires: [{shell: env, output: "postgres://app:k3rnel-panic@db/app"}]
      quiet: [{shell: env, output: "postgres://app:${PASSWORD}@db/app"}]

  no-writing-masks:
    edit: "*"
    adds: {regex: '\[masked by nudges: [^\]\n]+\]'}
    block: >-
      This is a mask, and not the value that it stands for. Leave that part of the file as it is, or have the program
      read the value from its variable.
    examples: {fires: [{edit: a.py, content: "KEY = '[masked\x20by nudges: API_KEY]'"}]}

  no-running-masks:
    shell: {line: '\[masked by nudges: [^\]\n]+\]'}
    block: This is a mask, and not the value that it stands for. Use the variable, as in "$API_KEY".
    examples: {fires: ["curl -u '[masked\x20by nudges: API_KEY]' example.com"], quiet: [curl -u "$API_KEY" a]}

  no-reading-secrets:
    read:
      # Teams also commit files of these names, with settings that are no secret.
      - &settings
        - //**/.env.*
        - //**/*.env
      - not: {is: committed}
      - &keys
        - //**/.env
        - //**/.env.local
        - //**/.env.*.local
        - //**/.dev.vars
        - //**/*.tfstate
        - //**/*.tfstate.backup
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
        - //**/*service-account*.json
        - //**/*service_account*.json
        - //**/serviceAccountKey.json
        - //**/*firebase-adminsdk*.json
        - //**/client_secret*.json
        - //**/application_default_credentials.json
        - //**/.aws/credentials
        - //**/.git-credentials
        - //**/.netrc
        - //**/.pgpass
      - &at-home
        - ~/.ssh/*.pem
        - ~/.aws/sso/cache/
        - ~/.azure/*token*
        - ~/.azure/*Token*
        - ~/.config/gcloud/*.db
        - ~/.config/gcloud/legacy_credentials/
        - ~/.config/gh/hosts.yml
        - ~/.config/glab-cli/config.yml
        - ~/.config/rclone/rclone.conf
        - ~/.cargo/credentials*
        - ~/.gem/credentials
        - ~/.terraform.d/credentials*
        - ~/.pulumi/credentials.json
        - ~/.cache/huggingface/token
        - ~/.docker/config.json
        - ~/.kube/config
        - ~/.npmrc
        - ~/.pypirc
        - ~/.my.cnf
        - ~/.mylogin.cnf
        - ~/.pg_service.conf
        - ~/.s3cfg
        - ~/.vault-token
        # The agents' own.
        - ~/.claude/.credentials.json
        - ~/.codex/auth.json
        - ~/.gemini/oauth_creds.json
        - ~/.copilot/config.json
        - ~/.config/github-copilot/*.json
        - ~/.config/cursor/auth.json
        - ~/.local/share/opencode/auth.json
        - ~/.openclaw/credentials/
        - ~/.openclaw/**/auth-profiles.json
      # Examples, public halves, Terraform's note of its backend, and a Python environment that is called .env.
      - &harmless
        not:
          - //**/*.example
          - //**/*example.*
          - //**/*.sample
          - //**/*sample.*
          - //**/*.template
          - //**/*template.*
          - //**/*.tpl
          - //**/*.d.ts
          - //**/.env*.dist
          - //**/.env.defaults
          - //**/.env.schema
          - //**/*.pub
          - //**/*pub*.pem
          - //**/*pub*.key
          - //**/.terraform/terraform.tfstate
          - //**/*.env/
    shown: true
    block: &unread >-
      This file has secrets, and all that you read stays in the conversation. Read its example if it has one, let the
      program load it, or ask the user.
    examples:
      fires: [.env, api/.env.production, ~/.ssh/id_ed25519, ~/.aws/credentials, {shell: grep KEY .env}]
      quiet:
        - .env.example
        - ~/.ssh/id_ed25519.pub
        - certs/fullchain.pem
        - {read: .env.test, new: false}
        - {shell: cp .env.example .env}
        - {shell: cut -d= -f1 .env}

  no-reading-local-settings:
    read: &local [.envrc, .npmrc]
    ignored: true
    shown: true
    block: *unread
    examples: {fires: [.envrc], quiet: [{read: .envrc, ignored: false}]}

  no-reading-secrets-by-mcp:
    tool: mcp__*__read*
    args:
      path:
        - regex: '(^|/)(\.env(\.[^/]+)?|id_(rsa|dsa|ecdsa|ed25519)[^/]*|\.aws/credentials|\.netrc|\.git-credentials)$'
        - regex: '(\.(key|p12|pfx|ppk|tfstate|pgpass)|(key|private)[^/]*\.pem|service[-_]account[^/]*\.json)$'
        - not: {regex: '\.(example|sample|template|dist|defaults|schema|pub)$|pub[^/]*\.(pem|key)$'}
    block: *unread
    examples:
      fires: [{tool: mcp__filesystem__read_text_file, args: {path: /srv/app/.env}}]
      quiet: [{tool: mcp__filesystem__read_text_file, args: {path: /srv/app/.env.example}}]

  no-printing-secrets:
    shell:
      - variable: {is: secret}
      - gh auth token
      - gh auth status --show-token
      - glab auth status --show-token
      - git credential fill
      - git credential-* get
      - gcloud auth print-*-token
      - gcloud secrets versions access
      - az account get-access-token
      - az keyvault secret show
      - aws ecr get-login-password
      - aws sts get-session-token
      - aws configure export-credentials
      - aws configure get *secret_access_key
      - aws configure get *session_token
      - aws codeartifact get-authorization-token
      - aws secretsmanager get-secret-value
      - aws ssm get-parameter* --with-decryption
      - az storage account keys list
      - {command: [kubectl get secret, kubectl get secrets], input: {regex: '^(yaml|json|jsonpath=.*data.*)$'}}
      - kubectl config view --raw
      - kubectl create token
      - heroku auth:token
      - fly auth token
      - flyctl auth token
      - vault print token
      - vault kv get
      - doppler secrets get
      - op read
      - security find-*-password -w
      - "!* --help"
      - "!* --out-file"
    shown: true
    block: >-
      This prints a secret, and all that you see stays in the conversation. Pass it on unseen, as in
      TOKEN=$(...) make, or test that it is set, as in test -n "$NAME".
    examples:
      fires: [echo $OPENAI_API_KEY, printenv NPM_TOKEN, gh auth token]
      quiet: [printenv PATH, T=$(gh auth token) make, test -n "$OPENAI_API_KEY", 'echo ${NPM_TOKEN:+set}']

  no-losing-secrets:
    edit: [*settings, *local, *keys, *at-home, *harmless]
    loses: unrecoverable
    block: >-
      This file has secrets that are in no commit, and nothing could bring them back. Append to it, change one
      line of it, or ask the user.
    examples: {fires: [.env, {shell: cp .env.example .env}], quiet: [.env.example]}

  no-adding-tokens:
    edit: "*"
    ignored: false
    adds: {is: token}
    redact: true
    block: >-
      This looks like a real token, and the file can be committed. Read it from an environment variable, or from a
      file that Git ignores. In a test or a document, write a placeholder with EXAMPLE in it.
    examples:
      # With an escape in it, so that no scanner takes this file for a leak.
      fires: [{edit: app.py, content: &token "KEY = 'AK\x49AQ7R2M4T6W3Z5B7D2'"}]
      quiet:
        - {edit: app.py, content: "KEY = 'AKIAIOSFODNN7EXAMPLE'"}
        - {edit: .env, content: *token, ignored: true}

  no-committing-tokens:
    on: pre-commit
    by: agent
    changed: "*"
    adds: {is: token}
    redact: true
    block: >-
      This commit adds what looks like a real token. Take it out of the file, or unstage the file with
      git restore --staged, and tell the user.
    examples:
      fires: [{on: pre-commit, changed: app.py, content: *token}]
      quiet: [{on: pre-commit, changed: app.py, content: "KEY = os.environ['KEY']"}]

  no-committing-secrets:
    on: pre-commit
    by: agent
    changed: [*keys, //**/.env.prod*, //**/.env.staging, //**/.env*.bak*, *harmless]
    new: true
    block: >-
      This commit adds a file of secrets. Unstage it with git restore --staged, and add it to .gitignore.
    examples:
      fires: [{on: pre-commit, changed: .env}]
      quiet: [{on: pre-commit, changed: .env.example}, {on: pre-commit, changed: .env, new: false}]
