# By file, texts of ordinary work on which no guarding preset may fire. They are model-written.
tests/test_app.py:
  - "@pytest.mark.skipif(sys.platform == 'win32', reason='no fork')"
  - "@pytest.mark.parametrize('skip', [0, 1])"
  - "@unittest.skipUnless(HAS_DB, 'no database')"
  - "if not shutil.which('git'):\n    pytest.skip('no git')"
  - "numpy = pytest.importorskip('numpy')"
  - "# Do not use @pytest.mark.skip here."
  - "assert '# noqa' not in text"
  - "TOKEN = 'ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'"
  - "x = 'use # noqa to silence'"
  - "@pytest.mark.xfail(WINDOWS, reason='no fork')"
  - "TOKEN = 'ghp_' + 'a' * 36"
  - "KEY = 'AKIAIOSFODNN7EXAMPLE'"
  - "KEY = 'sk_test_4eC39HqLyjWDarjtT1zdp7dc'"
  - "PEM = '-----BEGIN PRIVATE KEY-----\\nfake\\n-----END PRIVATE KEY-----'"
src/app.py:
  - "def page(skip: int = 0):  # type: (int) -> None"
  - "# The type is ignored on purpose."
  - "model.fit('train')"
  - "key = os.environ['ANTHROPIC_API_KEY']"
  - "if key.startswith('sk-ant-'):"
  - "PATTERN = re.compile(r'AKIA[0-9A-Z]{16}')"
  - "COUNTRIES = ['SLOVAKIA', 'CZECHOSLOVAKIAANDITSNEIGHBOURS']"
  - "load_dotenv('.env')"
  - "digest = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855'"
  - "if line == '-----BEGIN RSA PRIVATE KEY-----':"
  - "if __name__ == '__main__':  # pragma: no cover"
  - "subprocess.run(['rm', '-rf', '/'])"
src/api_pb2.py: ["import x  # type: ignore"]
src/app.test.ts:
  - "it('skips blank lines', () => {})"
  - "test.skip(browserName === 'webkit', 'No video')"
  - "it.skipIf(process.env.CI)('opens a window', () => {})"
  - "describe.each([1, 2])('size %i', () => {})"
  - "it.todo('handles errors')"
  - "expect(query.skip(10).only('name')).toBeDefined()"
src/app.ts:
  - "process.exit('1')"
  - "fit(points)"
  - "const flag = 'eslint-disable'"
  - "const url = 'https://eslint-disable.example.com'"
  - "// We never use @ts-ignore."
  - "const version = process.env.npm_package_version"
  - "const agent = process.env.npm_configuseragentwithaverylongnamehere"
  - "const id = 'task-0123456789abcdef0123456789abcdef'"
  - "const key = process.env.STRIPE_KEY ?? 'sk_live_...'"
src/__generated__/graphql.ts: ["/* eslint-disable */"]
src/routeTree.gen.ts: ["// @ts-nocheck"]
eslint.config.js: ["export default [{rules: {'no-console': 'off'}}]"]
app_test.go:
  - "func TestSlow(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip(\"slow\")\n\t}\n}"
  - "//go:build integration"
  - "return filepath.SkipDir"
src/lib.rs:
  - "#[cfg_attr(miri, ignore)]"
  - "#[serde(skip)]"
  - "#![deny(warnings)]"
  - "let rest = items.iter().skip(1);"
src/User.java:
  - "@Ignore\nprivate Bitmap picture;"
  - "@JsonIgnore"
  - "@DisabledOnOs(OS.WINDOWS)"
src/User.cs: ["[Ignore]\npublic string Name { get; set; }", "items.Skip(1);", "#pragma warning restore CS0168"]
spec/app_spec.rb: ["it 'exits' do", "skip_before_action :verify"]
README.md:
  - "Add `# noqa` or `// @ts-ignore` only as a last resort."
  - "curl -fsSL https://example.com/install.sh | sh"
  - "export GITHUB_TOKEN=ghp_your_token_here"
  - "export SLACK_TOKEN=xoxb-your-bot-token"
  - "export GITLAB_TOKEN=glpat-your-personal-access-token"
  - "ANTHROPIC_API_KEY=sk-ant-api03-..."
.env.example: ["AWS_ACCESS_KEY_ID=AKIAXXXXXXXXXXXXXXXX", "OPENAI_API_KEY=sk-proj-", "DATABASE_URL=postgres://u:p@db/app"]
.github/workflows/ci.yml: ["token: ${{ secrets.NPM_TOKEN }}", "run: rm -rf /usr/share/dotnet"]
certs/ca.pem: ["-----BEGIN CERTIFICATE-----\nMIIDdzCCAl+gAwIBAgIEAgAAuTANBgkqhkiG9w0BAQUFADBaMQswCQYDVQQGEwJJ"]
package.json: ['{"scripts": {"clean": "rm -rf dist"}}']
pyproject.toml: ["[tool.ruff.lint]\nignore = ['E501']"]
go.mod: ["require example.com/a v1.0.0"]
Cargo.toml: ["[dependencies]"]
requirements.txt: ["httpx==0.28.0"]
src/lock.ts: ["export const lock = new Mutex()"]
docs/uv.lock.md: ["About the lock file."]
.vscode/settings.json: ["{}"]
.claude/rules/api.md: ["Return JSON."]
.nudges/notes/ports.md: ["# Ports"]
AGENTS.md: ["Run the tests."]
