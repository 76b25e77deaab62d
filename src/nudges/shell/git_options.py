"""Every option of Git's commands that change something, in the notation of `options`.

Git takes any unambiguous prefix of a long option, so these lists have to be whole.
"""

COMMANDS = {
    "git add": "-n/--dry-run -v/--verbose -i/--interactive -p/--patch -e/--edit -f/--force -u/--update "
    "--renormalize -N/--intent-to-add -A/--all --ignore-removal --refresh --ignore-errors --ignore-missing "
    "--sparse --chmod= --warn-embedded-repo --pathspec-from-file= --pathspec-file-nul",
    "git am": "-i/--interactive -b/--binary -3/--3way -q/--quiet -s/--signoff -u/--utf8 -k/--keep "
    "--keep-non-patch -m/--message-id --keep-cr --no-keep-cr -c/--scissors --quoted-cr= --whitespace= "
    "--ignore-space-change --ignore-whitespace --directory= --exclude= --include= -C= -p= --patch-format= "
    "--reject --resolvemsg= --continue -r/--resolved --skip --abort --quit --show-current-patch? "
    "--allow-empty --committer-date-is-author-date --ignore-date --rerere-autoupdate -S/--gpg-sign? "
    "--empty= --rebasing -n/--no-verify",
    "git branch": "-v/--verbose -q/--quiet -t/--track? --set-upstream -u/--set-upstream-to= "
    "--unset-upstream --color? -r/--remotes --contains= --no-contains= --with= --without= --abbrev? "
    "-a/--all -d/--delete -D -m/--move -M -c/--copy -C -l/--list --show-current --create-reflog "
    "--edit-description -f/--force --merged= --no-merged= --column? --sort= --points-at= -i/--ignore-case "
    "--recurse-submodules --format=",
    "git checkout": "-b= -B= -l --guess --overlay -q/--quiet --recurse-submodules? --progress -m/--merge "
    "--conflict= -d/--detach -t/--track? -f/--force --orphan= --overwrite-ignore --ignore-other-worktrees "
    "-2/--ours -3/--theirs -p/--patch --ignore-skip-worktree-bits --pathspec-from-file= --pathspec-file-nul",
    "git cherry-pick": "--quit --continue --abort --skip --cleanup= -n/--no-commit -e/--edit -r "
    "-s/--signoff -m/--mainline= --rerere-autoupdate --strategy= -X/--strategy-option= -S/--gpg-sign? -x "
    "--ff --allow-empty --allow-empty-message --keep-redundant-commits",
    "git clean": "-q/--quiet -n/--dry-run -f/--force -i/--interactive -d -e/--exclude= -x -X",
    "git clone": "-v/--verbose -q/--quiet --progress --reject-shallow -n/--no-checkout --bare --naked "
    "--mirror -l/--local --no-hardlinks -s/--shared --recurse-submodules/--recursive? -j/--jobs= "
    "--template= --reference= --reference-if-able= --dissociate -o/--origin= -b/--branch= -u/--upload-pack= "
    "--depth= --shallow-since= --shallow-exclude= --single-branch --no-tags --shallow-submodules "
    "--separate-git-dir= -c/--config= --server-option= -4/--ipv4 -6/--ipv6 --filter= "
    "--also-filter-submodules --remote-submodules --sparse --bundle-uri=",
    "git commit": "-q/--quiet -v/--verbose -F/--file= --author= --date= -m/--message= -c/--reedit-message= "
    "-C/--reuse-message= --fixup= --squash= --reset-author --trailer= -s/--signoff -t/--template= -e/--edit "
    "--cleanup= --status -S/--gpg-sign? -a/--all -i/--include --interactive -p/--patch -o/--only "
    "-n/--no-verify --dry-run --short --branch --ahead-behind --porcelain --long -z/--null --amend "
    "--no-post-rewrite -u/--untracked-files? --pathspec-from-file= --pathspec-file-nul --allow-empty "
    "--allow-empty-message",
    "git config": "--global --system --local --worktree -f/--file= --blob= --get --get-all --get-regexp "
    "--get-urlmatch --replace-all --add --unset --unset-all --rename-section --remove-section -l/--list "
    "--fixed-value -e/--edit --get-color --get-colorbool -t/--type= --bool --int --bool-or-int "
    "--bool-or-str --path --expiry-date -z/--null --name-only --includes --show-origin --show-scope "
    "--default= --comment= --value= --url=",
    "git fetch": "-v/--verbose -q/--quiet --all --set-upstream -a/--append --atomic --upload-pack= "
    "-f/--force -m/--multiple -t/--tags -n -j/--jobs= --prefetch -p/--prune -P/--prune-tags "
    "--recurse-submodules? --dry-run --write-fetch-head -k/--keep -u/--update-head-ok --progress --depth= "
    "--shallow-since= --shallow-exclude= --deepen= --unshallow --refetch --submodule-prefix= "
    "--recurse-submodules-default= --update-shallow --refmap= -o/--server-option= -4/--ipv4 -6/--ipv6 "
    "--negotiation-tip= --negotiate-only --filter= --auto-maintenance --auto-gc --show-forced-updates "
    "--write-commit-graph --stdin",
    "git merge": "-n --stat --summary --log? --squash --commit -e/--edit --cleanup= --ff --ff-only "
    "--rerere-autoupdate --verify-signatures -s/--strategy= -X/--strategy-option= -m/--message= -F/--file= "
    "--into-name= -v/--verbose -q/--quiet --abort --quit --continue --allow-unrelated-histories --progress "
    "-S/--gpg-sign? --autostash --overwrite-ignore --signoff --no-verify",
    "git mv": "-v/--verbose -n/--dry-run -f/--force -k --sparse",
    "git pull": "-v/--verbose -q/--quiet --progress --recurse-submodules? -r/--rebase? -n --stat --summary "
    "--log? --signoff? --squash --commit --edit --cleanup= --ff --ff-only --verify --verify-signatures "
    "--autostash -s/--strategy= -X/--strategy-option= -S/--gpg-sign? --allow-unrelated-histories --all "
    "-a/--append --upload-pack= -f/--force -t/--tags -p/--prune -j/--jobs? --dry-run -k/--keep --depth= "
    "--shallow-since= --shallow-exclude= --deepen= --unshallow --update-shallow --refmap= "
    "-o/--server-option= -4/--ipv4 -6/--ipv6 --negotiation-tip= --show-forced-updates --set-upstream "
    "--no-verify",
    "git push": "-v/--verbose -q/--quiet --repo= --all --mirror -d/--delete --tags -n/--dry-run --porcelain "
    "-f/--force --force-with-lease? --force-if-includes --recurse-submodules= --thin --receive-pack/--exec= "
    "-u/--set-upstream --progress --prune --no-verify --follow-tags --signed? --atomic -o/--push-option= "
    "-4/--ipv4 -6/--ipv6",
    "git rebase": "--onto= --keep-base --no-verify -q/--quiet -v/--verbose -n/--no-stat --signoff "
    "--committer-date-is-author-date --reset-author-date --ignore-date -C= --ignore-whitespace "
    "--whitespace= -f/--force-rebase --no-ff --continue --skip --abort --quit --edit-todo "
    "--show-current-patch --apply -m/--merge -i/--interactive -p/--preserve-merges --rerere-autoupdate "
    "--empty= -k/--keep-empty --autosquash --update-refs -S/--gpg-sign? --autostash -x/--exec= "
    "--allow-empty-message -r/--rebase-merges? --fork-point -s/--strategy= -X/--strategy-option= --root "
    "--reschedule-failed-exec --reapply-cherry-picks",
    "git reset": "-q/--quiet --no-refresh --mixed --soft --hard --merge --keep --recurse-submodules? "
    "-p/--patch -N/--intent-to-add --pathspec-from-file= --pathspec-file-nul",
    "git restore": "-s/--source= -S/--staged -W/--worktree --ignore-unmerged --overlay -q/--quiet "
    "--recurse-submodules? --progress -m/--merge --conflict= -2/--ours -3/--theirs -p/--patch "
    "--ignore-skip-worktree-bits --pathspec-from-file= --pathspec-file-nul",
    "git revert": "--quit --continue --abort --skip --cleanup= -n/--no-commit -e/--edit -r -s/--signoff "
    "-m/--mainline= --rerere-autoupdate --strategy= -X/--strategy-option= -S/--gpg-sign? --reference",
    "git rm": "-n/--dry-run -q/--quiet --cached -f/--force -r --ignore-unmatch --sparse "
    "--pathspec-from-file= --pathspec-file-nul",
    "git stash": "-k/--keep-index -S/--staged -p/--patch -q/--quiet -u/--include-untracked -a/--all "
    "-m/--message= --pathspec-from-file= --pathspec-file-nul",
    "git switch": "-c/--create= -C/--force-create= --guess -q/--quiet --recurse-submodules? --progress "
    "-m/--merge --conflict= -d/--detach -t/--track? -f/--force/--discard-changes --orphan= "
    "--overwrite-ignore --ignore-other-worktrees",
    "git tag": "-l/--list -n? -d/--delete -v/--verify -a/--annotate -m/--message= -F/--file= -e/--edit "
    "-s/--sign --cleanup= -u/--local-user= -f/--force --create-reflog --column? --contains= --no-contains= "
    "--with= --without= --merged= --no-merged= --sort= --points-at= --format= --color? -i/--ignore-case "
    "--trailer=",
    "git worktree": "-f/--force -b= -B= -d/--detach --checkout --lock --reason= -q/--quiet --track "
    "--guess-remote -n/--dry-run -v/--verbose --expire= --porcelain",
}
