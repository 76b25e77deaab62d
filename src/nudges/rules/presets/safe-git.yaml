# Stops Git commands that lose work or skip the project's checks.
undo: on
rules:
  no-force-push:
    shell: [git push --force, git push --mirror, git push +*]
    block: A force push can erase other people's commits. Use --force-with-lease, on a branch of your own.
    examples:
      fires: [git push -f, git push origin main --force, git push origin +main]
      quiet: [git push, git push --force-with-lease, git push --dry-run -f, echo git push --force]

  no-skipping-hooks:
    shell:
      - git commit --no-verify
      - git push --no-verify
      - git merge --no-verify
      - git pull --no-verify
      - git rebase --no-verify
      - git am --no-verify
      - git -c core.hooksPath=*
      - git --config-env core.hooksPath=*
      - GIT_CONFIG_KEY_0=core.hooksPath git
      - HUSKY=0 git
      - HUSKY_SKIP_HOOKS=* git
      - LEFTHOOK=0 git
      - LEFTHOOK=false git
      - SKIP=* git
      - PREK_SKIP=* git
      # These run no hook that checks anything.
      - "!git status"
      - "!git diff"
      - "!git log"
      - "!git show"
      - "!git blame"
      - "!git grep"
      - "!git ls-files"
      - "!git rev-parse"
      - "!git add"
      - "!git branch"
      - "!git remote"
      - "!git fetch"
      - "!git stash"
      - "!git tag"
      - "!git describe"
      - "!git rev-list"
      - "!git ls-remote"
      - "!git reflog"
      - "!git config"
      - "!git --version"
      - git config core.hooksPath *
      - git config --unset* core.hooksPath
      - git config unset core.hooksPath
    block: Git's hooks are this project's checks. Fix what they report instead of skipping them.
    examples:
      fires:
        - git commit -anm wip
        - HUSKY=0 git push
        - SKIP=ruff git commit -m wip
        - git -c core.hooksPath=/dev/null commit -m wip
        - git config core.hooksPath /dev/null
      quiet: [git commit -m "explain the -n flag", git push -n, SKIP=ruff git status, git config core.hooksPath]

  no-discarding-work:
    shell:
      - git reset --hard
      - git checkout --force
      - {command: git checkout, paths: [{is: folder}, {is: glob}]}
      - git switch --discard-changes
      - git switch --force
      - {command: git restore, paths: [{is: folder}, {is: glob}]}
      - "!git restore --staged"
      - {command: git restore --worktree, paths: [{is: folder}, {is: glob}]}
      - git clean --force
      - git worktree remove --force
      - git stash drop
      - git stash clear
    loses: [uncommitted, unknown]
    block: >-
      This can discard work that is in no commit. Keep it, or ask the user.
      You may restore files one by one by name, and change branch with git switch.
    examples:
      fires: [git reset --hard HEAD~1, git checkout -- ., git restore src/, git clean -fdx, git stash clear]
      quiet: [git reset HEAD~1, git checkout main, git restore --staged ., git restore a.py, git clean -fn]

  no-restoring-for-good:
    shell:
      - git restore
      - git checkout
      - git rm
      # The rule above has these.
      - "!git checkout --force"
      - not: {command: [git restore, git checkout], paths: [{is: folder}, {is: glob}]}
    loses: unrecoverable
    block: No snapshot has this uncommitted work, so nothing could bring it back. Keep it, or ask the user.
    examples: {fires: [git restore a.py, git checkout -- a.py], quiet: [git restore src/]}
