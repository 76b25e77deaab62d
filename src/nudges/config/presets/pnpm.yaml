# For JavaScript projects that are managed with pnpm.
rules:
  pnpm-install:
    shell: [npm install, "!npm install --global"]
    rewrite: pnpm install
    examples:
      fires: [npm install, cd web && npm i zod]
      quiet: [pnpm install, npm install -g pnpm, echo npm install]

  pnpm-ci:
    shell: npm ci
    rewrite: pnpm install --frozen-lockfile
    examples:
      fires: [npm ci]
      quiet: [pnpm install --frozen-lockfile]

  pnpm-remove:
    shell: [npm uninstall, "!npm uninstall --global"]
    rewrite: pnpm remove
    examples:
      fires: [npm uninstall zod]
      quiet: [pnpm remove zod]

  pnpm-run:
    shell: npm run
    rewrite: pnpm run
    examples:
      fires: [npm run build]
      quiet: [pnpm run build]

  pnpm-test:
    shell: npm test
    rewrite: pnpm test
    examples:
      fires: [npm test]
      quiet: [pnpm test]
