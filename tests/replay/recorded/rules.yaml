rules:
  use-new: {shell: echo old, rewrite: echo new}
  no-wipe: {shell: rm -rf, block: Remove files by name.}
  lockfile: {edit: "*.lock", block: Change dependencies with uv.}
  no-print: {edit: "src/**/*.py", adds: "print(", block: Use the logger.}
  no-todo: {edit: "src/**/*.py", adds: TODO, hint: Open an issue instead.}
  index: {shell: grep, hint: Use the index., every: 1h, wants: {tool: "*explore"}}
  each-turn: {shell: pwd, hint: You are told where you are., every: turn}
  protect-main: {shell: git commit, branch: main, block: Switch to a feature branch.}
  workers: {shell: git status, role: worker, hint: Leave Git to the main agent.}
  in-src: {edit: src/scratch.txt, hint: Scratch files go elsewhere.}
  tested: {on: stop, changed: "*.py", needs: wc, block: Run the tests.}
  report: {on: subagent-stop, checklist: [Name your sources., Be brief.]}
  plan: {on: exit-plan-mode, checklist: [Name the risks.]}
  brief: {on: spawn, wrap: Do not ask questions.}
  deploy: {prompt: deploy, hint: Deploys need a ticket.}
  unused: {shell: terraform apply, ask: This changes production.}
