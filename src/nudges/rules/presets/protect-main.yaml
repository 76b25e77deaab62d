# Keeps agents from committing on the default branch, and from pushing to it.
# Each rule also runs in Git's own hook, where it sees what a script does.
rules:
  no-commit-on-main:
    shell:
      - git commit
      - git cherry-pick
      - git revert
      - git am
      - "!git * --abort"
      - "!git * --quit"
      - "!git cherry-pick --no-commit"
      - "!git revert --no-commit"
    on: pre-commit
    by: agent
    in: .
    branch: {is: default}
    block: This is the default branch. Commit on one of your own, as with `git switch -c NAME && git commit`.
    examples:
      fires: [{shell: git commit -m Fix, branch: main}, {on: pre-commit, branch: main}]
      quiet:
        - {shell: git commit -m Fix, branch: topic}
        - {shell: git switch -c topic && git commit -m Fix, branch: main}
        - {on: pre-commit, branch: main, by: human}

  no-push-to-main:
    shell: git push
    on: pre-push
    by: agent
    in: .
    pushes: {is: default}
    block: This pushes to the default branch. Push a branch of your own, and open a pull request.
    examples:
      fires:
        - {shell: git push, branch: main}
        - {shell: git push origin HEAD, branch: main}
        - {shell: git push origin HEAD:main, branch: topic}
      quiet: [{shell: git push -u origin HEAD, branch: topic}, {shell: git push origin v1.0, branch: main}]
