# Leaves lock files to their package managers.
rules:
  no-editing-lockfiles:
    edit:
      - package-lock.json
      - npm-shrinkwrap.json
      - pnpm-lock.yaml
      - yarn.lock
      - bun.lock
      - deno.lock
      - uv.lock
      - poetry.lock
      - pdm.lock
      - Pipfile.lock
      - pixi.lock
      - Cargo.lock
      - go.sum
      - go.work.sum
      - Gemfile.lock
      - composer.lock
      - mix.lock
      - pubspec.lock
      - Podfile.lock
      - Package.resolved
      - packages.lock.json
      - gradle.lockfile
      - flake.lock
      - .terraform.lock.hcl
    # A build may rewrite one, so what a command does out of sight is not judged.
    watch: false
    # Removing one to make it anew, copying it and restoring it are not editing it.
    made-by: [rm, cp, touch, git rm, git mv, git show]
    block: >-
      {{ file }} is generated. Change the manifest beside it, or use the package manager's add or update command, and
      let that write the file.
    examples:
      fires: [uv.lock, web/package-lock.json, {shell: sed -i s/1.0/2.0/ Cargo.lock}]
      quiet: [package.json, {shell: cargo build}, {shell: rm package-lock.json && npm install}]
