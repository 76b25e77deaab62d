# For JavaScript projects that are managed with pnpm.
# A command with an option that its rule does not list is blocked, and the agent is told what to write.
rules:
  # Rewritten, these would succeed and leave a link to a folder that is not there.
  pnpm-relative-path:
    shell: &relative
      - npm install .* --workspace *
      - npm install .* --prefix *
      - npm install file:.* --workspace *
      - npm install file:.* --prefix *
      - "!npm install --global"
    block: >-
      This project uses pnpm, which reads a relative path from the package that it adds to.
      Run `pnpm add` in that package's folder, with the path from there.
    examples:
      fires: [npm i ./lib -w web, npm --prefix web install ../lib, "npm i --workspace=web file:./lib"]
      quiet: [npm i ./lib, npm i zod -w ./web, npm i --prefix .., npm i -g ./lib --prefix out]

  # pnpm refuses to add a package at a workspace's root unless it is told to. `-w` would add to the root
  # from a package's folder too, whereas this setting is right in every folder.
  pnpm-install-in-workspace:
    shell:
      - npm install
      - not: [{regex: '^npm \S+( -\S+)*$'}, npm install --global, npm install --workspace *]
      - not: *relative
    exists: pnpm-workspace.yaml
    rewrite: pnpm install --config.ignore-workspace-root-check=true
    options: &adding
      # With no package after them, pnpm would take these as which dependencies to install.
      - --save-dev *
      - --save-prod *
      - --save-optional *
      - --save-exact *
      - --save: ""
      - &installing
        --silent: --silent
        --ignore-scripts: --ignore-scripts
        --offline: --offline
        --prefer-offline: --prefer-offline
        --registry *: --registry *
        --loglevel error: --loglevel error
        --omit dev: --prod
        --production: --prod
        --no-audit: ""
        --no-fund: ""
      - &places
        --prefix *: --dir *
        # npm takes a name or a folder here. Left alone, pnpm would succeed when nothing matches.
        --workspace *: --filter * --filter ./* --fail-if-no-match
      - --help
    examples:
      fires: [npm i zod, cd web && npm i -D zod]
      quiet: [npm install, npm i -w web zod]

  pnpm-install:
    shell: [npm install, not: *relative, "!npm install --global"]
    rewrite: pnpm install
    options: *adding
    examples:
      fires: [npm install, cd web && npm i -D zod]
      quiet: [pnpm install, npm install -g pnpm, echo npm install]

  pnpm-ci:
    shell: npm ci
    rewrite: pnpm install --frozen-lockfile
    options: [*installing, {--prefix *: --dir *}, --help]
    examples:
      fires: [npm ci, npm ci --omit=dev]
      quiet: [pnpm install --frozen-lockfile]

  pnpm-remove:
    shell: [npm uninstall, "!npm uninstall --global"]
    rewrite: pnpm remove
    # npm removes a package from every kind of dependency, whatever these say.
    options: [*places, {--save: "", --save-dev: "", --no-audit: "", --no-fund: "", --silent: --silent}, --help]
    examples:
      fires: [npm uninstall zod]
      quiet: [pnpm remove zod]

  pnpm-run:
    shell: npm run
    # pnpm hands the script every word after its name, so its own options go first, and `--` is not needed.
    rewrite: pnpm run {{ options }}
    options:
      - *places
      - &running
        --silent: --silent
        --if-present: --if-present
        --workspaces: --recursive
        --: ""
    examples:
      fires: [npm run build, npm run lint -- --fix]
      quiet: [pnpm run build]

  pnpm-test:
    shell: npm test
    rewrite: pnpm {{ options }} test
    options: [*places, *running]
    examples:
      fires: [npm test, npm test -w web]
      quiet: [pnpm test]
