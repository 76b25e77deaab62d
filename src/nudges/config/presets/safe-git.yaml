# Stops Git commands that lose work or skip the project's checks.
rules:
  no-force-push:
    shell: [git push --force, git push --mirror, git push +*]
    block: A force push can erase other people's commits. Use --force-with-lease, on a branch of your own.
    examples:
      fires: [git push -f, git push origin main --force, git push origin +main]
      quiet: [git push, git push --force-with-lease, echo git push --force]

  no-skipping-hooks:
    shell:
      - git commit --no-verify
      - git push --no-verify
      - git merge --no-verify
      - git rebase --no-verify
      - git am --no-verify
      - git -c core.hooksPath=*
      - HUSKY=0 git
      - HUSKY_SKIP_HOOKS=* git
      - LEFTHOOK=0 git
      - LEFTHOOK=false git
      - SKIP=* git
      - PREK_SKIP=* git
    block: Git's hooks are this project's checks. Fix what they report instead of skipping them.
    examples:
      fires:
        - git commit -anm wip
        - HUSKY=0 git push
        - SKIP=ruff git commit -m wip
        - git -c core.hooksPath=/dev/null commit -m wip
      quiet: [git commit -m "explain the -n flag", git push -n, git log -n 3]

  no-discarding-work:
    shell:
      - git reset --hard
      - git checkout --force
      - git checkout .
      - git switch --discard-changes
      - git switch --force
      - git restore .
      - "!git restore --staged"
      - git restore --worktree .
      - git clean --force
      - "!git clean --dry-run"
      - git stash drop
      - git stash clear
    block: This discards work that is in no commit. Use git stash, name the files to restore, or ask the user.
    examples:
      fires: [git reset --hard HEAD~1, git checkout -- ., git restore ., git clean -fdx, git stash clear]
      quiet: [git reset HEAD~1, git checkout main, git restore --staged ., git restore a.py, git clean -fn]
