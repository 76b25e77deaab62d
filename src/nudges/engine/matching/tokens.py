"""Well-known kinds of token, by the formats that their makers give them."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    starts: str  # A token begins with one of these words.
    # A regex for the rest. Its repetitions are bounded, so that a search takes linear time.
    # If it has a group named `secret`, the token is only that.
    rest: str
    mark: str = ""  # Text that each one has, where its start is too common to tell.


_ALNUM, _WORD, _HEX, _BASE64 = "[A-Za-z0-9]", "[A-Za-z0-9_-]", "[0-9a-f]", "[A-Za-z0-9+/=]"
_UP_TO_DASHES = "(?:(?!-----).)"
PRIVATE_KEY = Kind(
    "private key",
    "-----BEGIN",
    rf"(?s: [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----(?={_UP_TO_DASHES}{{0,200}}?{_BASE64}{{60}})"
    rf"(?:{_UP_TO_DASHES}{{0,16000}}+-----END [A-Z0-9 ]{{0,50}}-----"
    rf"|(?:(?:\s|\\[rn]){{1,20}}{_BASE64}{{16,}})+))",
    "PRIVATE KEY",
)
KINDS = (
    PRIVATE_KEY,
    Kind("age key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
    # Clouds and hosting.
    Kind("AWS access key", "AKIA ASIA", "[A-Z0-9]{16}"),
    Kind(
        "AWS secret key",
        "aws_secret_access_key AWS_SECRET_ACCESS_KEY SecretAccessKey",
        rf"""[\\"' ]{{0,4}}[=:][\\"' ]{{0,4}}(?P<secret>[A-Za-z0-9+/]{{40}})(?!{_BASE64})""",
    ),
    Kind(
        "Azure storage key", "AccountKey=", "(?!Eby8vdM0)(?P<secret>[A-Za-z0-9+/]{86}==)"
    ),  # Not the emulator's.
    Kind("Google API key", "AIza", _WORD + "{35}"),
    Kind("Google OAuth secret", "GOCSPX-", _WORD + "{28}"),
    Kind("Google access token", "ya29.", r"[A-Za-z0-9_.-]{50,4000}"),
    Kind("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", _HEX + "{64}"),
    Kind("Heroku token", "HRKU-", _WORD + "{36,100}"),
    Kind("Fly.io token", "fm2_", "[A-Za-z0-9+/=_-]{100,4000}"),
    Kind("Netlify token", "nfp_", _ALNUM + "{36}"),
    Kind("Supabase token", "sbp_ sbp_oauth_", _HEX + "{40}"),
    Kind("Supabase secret key", "sb_secret_", _WORD + "{28,64}"),
    Kind("PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", _WORD + "{32,64}"),
    Kind("Databricks token", "dapi", _HEX + "{32}"),
    Kind("Pulumi token", "pul-", _HEX + "{40}"),
    Kind("Terraform token", ".atlasv1.", _WORD + "{60,100}"),
    Kind("Tailscale key", "tskey-", rf"[a-z]{{3,8}}-{_ALNUM}{{8,24}}-{_ALNUM}{{20,64}}"),
    # Code, packages and builds.
    Kind("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", _ALNUM + "{36,251}"),
    Kind("GitHub token", "ghs_", rf"{_ALNUM}{{1,40}}_{_WORD}{{10,500}}(?:\.{_WORD}{{10,2000}}){{2}}"),
    Kind("GitHub token", "github_pat_", "[A-Za-z0-9_]{82}"),
    Kind(
        "GitLab token",
        "glpat- gldt- glrt- gloas- glptt- glcbt- glagent- glrtr- glft- glimt- glwt- glsoat- glffct-",
        r"[\w-]{20,300}(?:\.[\w-]{2,12}){0,2}",
    ),
    Kind("npm token", "npm_", _ALNUM + "{36}"),
    Kind("PyPI token", "pypi-AgE", _WORD + "{60,1000}"),
    Kind("RubyGems key", "rubygems_", _HEX + "{48}"),
    Kind("Docker token", "dckr_pat_ dckr_oat_", _WORD + "{27,40}"),
    Kind("CircleCI token", "CCIPAT_ CCIPRJ_", rf"{_ALNUM}{{20,24}}_{_HEX}{{40}}"),
    Kind("Buildkite token", "bkua_", _HEX + "{40}"),
    # Models.
    Kind("Anthropic key", "sk-ant-", _WORD + "{80,300}"),
    Kind("OpenAI key", "sk-", rf"{_WORD}{{20,200}}T3BlbkFJ{_WORD}{{20,200}}", "T3BlbkFJ"),
    Kind("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", _WORD + "{48,400}"),
    Kind("OpenRouter key", "sk-or-v1-", _HEX + "{64}"),
    Kind("Groq key", "gsk_", _ALNUM + "{52}"),
    Kind("xAI key", "xai-", _ALNUM + "{80}"),
    Kind("Perplexity key", "pplx-", _ALNUM + "{48}"),
    Kind("Hugging Face token", "hf_", _ALNUM + "{34,40}"),
    Kind("Replicate token", "r8_", _ALNUM + "{37}"),
    Kind("LangSmith key", "lsv2_pt_ lsv2_sk_", rf"{_HEX}{{32}}_{_HEX}{{10}}"),
    # Payments, mail and chat.
    Kind("Stripe key", "sk_live_ rk_live_ sk_org_live_", _ALNUM + "{24,247}"),
    Kind("webhook secret", "whsec_", _BASE64 + "{32,100}"),
    Kind("Shopify token", "shpat_ shpca_ shppa_ shpss_", _HEX + "{32}"),
    Kind("Square token", "sq0atp- sq0csp-", _WORD + "{22,43}"),
    Kind("SendGrid key", "SG.", rf"{_WORD}{{22}}\.{_WORD}{{43}}"),
    Kind("Slack token", "xoxb- xoxp-", rf"\d{{8,14}}-\d{{8,14}}-{_WORD}{{24,100}}"),
    Kind("Slack token", "xoxe- xoxe.xoxb- xoxe.xoxp-", rf"\d-{_ALNUM}{{100,300}}"),
    Kind("Slack token", "xapp-1-", rf"[A-Z0-9]{{9,14}}-\d{{8,14}}-{_HEX}{{64}}"),
    Kind(
        "Slack webhook", "hooks.slack.com/services/", rf"T\w{{8,12}}/B\w{{8,12}}/(?P<secret>{_ALNUM}{{24}})"
    ),
    Kind("Discord webhook", "discord.com/api/webhooks/", rf"\d{{17,20}}/(?P<secret>{_WORD}{{60,80}})"),
    # Vaults, trackers and monitors.
    Kind("Vault token", "hvs. hvb. hvr.", _WORD + "{24,600}"),
    Kind(
        "Doppler token",
        "dp.pt. dp.st. dp.ct. dp.sa. dp.said. dp.scim. dp.audit.",
        rf"(?:[a-z0-9_-]{{2,35}}\.)?{_ALNUM}{{40,44}}",
    ),
    Kind("1Password token", "ops_eyJ", "[A-Za-z0-9+/=_-]{200,2000}"),
    Kind("Atlassian token", "ATATT3", "[A-Za-z0-9=_-]{180,200}"),
    Kind("Linear key", "lin_api_", _ALNUM + "{40}"),
    Kind("Notion token", "ntn_", _ALNUM + "{46}"),
    Kind("Figma token", "figd_", _WORD + "{40}"),
    Kind("Postman key", "PMAK-", rf"{_HEX}{{24}}-{_HEX}{{34}}"),
    Kind("Sentry token", "sntrys_ sntryu_", "[A-Za-z0-9+/=_]{64,400}"),
    Kind("Grafana token", "glsa_", rf"{_ALNUM}{{32}}_{_HEX}{{8}}"),
    Kind("New Relic key", "NRAK-", "[A-Z0-9]{27}"),
)
# A text that has a token has one of these.
MARKS = tuple(mark for kind in KINDS for mark in ([kind.mark] if kind.mark else kind.starts.split()))
LONGEST_PLACEHOLDER = 120


class Secret(NamedTuple):
    start: int
    end: int
    name: str  # Of its kind, or of its variable.


def find(text: str) -> Iterator[Secret]:
    for kind in KINDS:
        for start in kind.starts.split():
            if (kind.mark or start) not in text:
                continue
            for found in re.finditer(f"{re.escape(start)}{kind.rest}(?!{_ALNUM})", text):
                span = found.span("secret") if "secret" in found.groupdict() else found.span()
                is_real = kind is PRIVATE_KEY or not _is_placeholder(
                    text[span[0] : span[1]].removeprefix(start)
                )
                if is_real and not (start[0].isalnum() and _is_inside_a_word(text, found.start())):
                    yield Secret(*span, kind.name)


def _is_placeholder(body: str) -> bool:
    """It says EXAMPLE, is only words, or has one character six times in a row."""
    return len(body) <= LONGEST_PLACEHOLDER and bool(
        re.search(r"EXAMPLE|^[a-z_-]+$|^[A-Z]+_[A-Z_]+$|(.)\1{5}", body)
    )


def _is_inside_a_word(text: str, at: int) -> bool:
    """The letter that ends an escape, as in `\\n`, `%3D` or a colour, is no part of a word."""
    before = text[max(0, at - 16) : at]
    return before[-1:].isalnum() and not re.search(r"(\\[nrt]|%[0-9A-F]{2}|\[[0-9;]*[mK])\Z", before)
