import pytest

from nudges.shell.commands import read
from nudges.shell.compiler import compile_words
from nudges.shell.words import matches
from nudges.shell.writes import WRITE_MARKS, targets
from tests.shell.test_words import flatten

# A leading minus marks a file that is removed.
CASES = {
    "a > f 2>> g &> h >| i &>> j >& k 3<> l": "f g h i j k l",
    "a >/dev/null 2>&1 >&2 >&- < f <<< g": "",
    "> f; X=1 > g; { a; } > h; while a; do b; done >> i; (a) > j": "f g h i j",
    "cat > 'f' <<E\na > g\nE": "f",
    "echo 'a > f'; [[ a > g ]]; ((a > h)); a >(b) # > i": "",
    "a | sudo tee -a f g": "f g",
    "sed -i s/a/b/ f g; sed -i.bak -e a -e b h; sed -Ei '' a i; sed a j --in-place": "f g h i j",
    "sed s/a/b/ -i .f .g; sed -e a -i .h .i; sed -i .j -e a; sed -i .k .l -e a": ".f .g .h .i .j .k .l",
    "sed -i .bak a f; sed -i .bak -e a g; sed -e a -i '' h": "f g h",
    "sed s/a/b/ f; sed -n -e -i g": "",
    "perl -pi -e a f; perl -0777 -i.bak -pe a g; perl -i s.pl h": "f g h",
    "perl -ne a f; perl -Mstrict -e a g; perl s.pl -i h": "",
    "rm -rf a/ ./b -- -c; unlink d": "-a -b --c -d",
    "mv a b; mv c d/; mv e f g; mv -t h i": "-a b -c d/c -e -f g/e g/f -i h/i",
    "cp a b; cp -r x/c .; cp $d e; cp *.py f/; ln -sf g h": "b c e h",
    "touch -r a b; truncate -s 0 c; dd if=d of=e; rm --help f": "b c e",
    "curl -so a url; curl -o - url; wget -qO b url; sort -o c d": "a b c",
    "git rm a; git rm --cached b; git rm -n c; git -C x mv d e": "-a -x/d x/e",
    "cd a && cd b/ && > ../f; cd /x; > g; cd; > h; cd ~/y; > ../../i": "a/f /x/g ~/h ~/../i",
    "(cd a; > f); > g; cd b | c; > h; x=$(cd d); > i; cd e & > j": "a/f g h i j",
    "{ cd a; > f; } > g; > h; cd b > i": "a/f g a/h a/i",
    "cd a || exit; > f; cd -; > g; pushd b; > h; popd; > i": "a/f g b/h i",
    "cd a; sh -c 'cd b; > f'; > g; env -C c touch h > i": "a/b/f a/g a/i a/c/h",
    "sudo cd a; > f; builtin cd b; > g; eval 'cd c'; > h": "f b/g b/c/h",
    "cd $a; > f; cd b; > g; > /h; > ~/i": "/h ~/i",
    "if a; then cd b; > f; fi; > g": "b/f",
    "a || cd b; > f": "",
    "> $f; > \"$(a)\"; rm *.py {a,b} ~me/c '~/d'; sh -c \"rm '$e'\"; > ''": "",
    "rm '$f' app/[id].tsx \\*": "-$f -app/[id].tsx -*",
    "find -exec rm {} f \\; -execdir rm g \\;; xargs -I% mv % %.old": "-f",
    "d=a; b && d=c; rm $d; e=f; g || e=h; rm $e; i=j; k && i=l && rm $i": "-a -c -f -h -l",
    "docker rm a; npm rm b; echo rm c": "",
}


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_targets_are_the_files_that_the_line_shows(text, expected):
    found = ["-" * target.removes + target.path for target in targets(read(text))]
    assert sorted(found) == sorted(expected.split())


@pytest.mark.parametrize(
    "text",
    [part for text in CASES for part in text.split("; ") if targets(read(part))] + ["gsed -i a f", "r\\m f"],
)
def test_a_line_with_targets_holds_a_mark(text):
    assert targets(read(text))
    assert any(mark in flatten(text) for mark in WRITE_MARKS)


def test_a_target_names_the_command_that_writes_it():
    export = compile_words("uv export")
    found = targets(read("uv export > a; echo > b; { c; } > d"))
    assert [matches(export, target.command) for target in found] == [True, False, False]
    assert [target.command.texts[0].text for target in found] == ["uv export", "echo", "> d"]


def test_bash_changes_exactly_the_targets(bash):
    def files():
        return {str(path.relative_to(bash.cwd)) for path in bash.cwd.rglob("*") if path.is_file()}

    bash.run("mkdir -p a/b; touch old a/old")
    before = files()
    text = "(cd a && rm old; echo | tee b/t > ../u); cd a/b; mv ../../old .; { cd ..; > v; } > w; cp v ../x"
    assert bash.run(text)[0] == 0
    found = targets(read(text))
    assert {target.path for target in found if target.removes} == before - files()
    assert {target.path for target in found if not target.removes} == files() - before
