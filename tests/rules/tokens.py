"""Made-up tokens. They are put together here, so that no scanner takes this file for a leak."""

import itertools
import string


def made_up(length, letters="Q7" + string.ascii_uppercase):
    return "".join(itertools.islice(itertools.cycle(letters), length))


def hexadecimal(length):
    return made_up(length, "3fa90c71be5d")


GITHUB = f"ghp_{made_up(36)}"
# By the kind's name, one of each of its forms.
TOKENS = {
    "private key": [
        f"-----BEGIN OPENSSH PRIVATE KEY-----\n{made_up(70)}",
        f"-----BEGIN PRIVATE KEY-----\\n{made_up(64)}\\nAAAAAAAA==\\n-----END PRIVATE KEY-----",
    ],
    "age key": [f"AGE-SECRET-KEY-1{made_up(58)}"],
    "AWS access key": [f"AKIA{made_up(16)}", f"ASIA{made_up(16)}"],
    "AWS secret key": [f"aws_secret_access_key = {made_up(40)}", f'"SecretAccessKey": "{made_up(40)}"'],
    "Azure storage key": [f"AccountKey={made_up(86)}=="],
    "Google API key": [f"AIza{made_up(35)}"],
    "Google OAuth secret": [f"GOCSPX-{made_up(28)}"],
    "Google access token": [f"ya29.a0{made_up(180)}"],
    "DigitalOcean token": [f"dop_v1_{hexadecimal(64)}"],
    "Heroku token": [f"HRKU-AA{made_up(58)}"],
    "Fly.io token": [f"fm2_{made_up(400)}"],
    "Netlify token": [f"nfp_{made_up(36)}"],
    "Supabase token": [f"sbp_{hexadecimal(40)}", f"sbp_oauth_{hexadecimal(40)}"],
    "Supabase secret key": [f"sb_secret_{made_up(22)}_{made_up(8)}"],
    "PlanetScale token": [f"pscale_pw_{made_up(43)}"],
    "Databricks token": [f"dapi{hexadecimal(32)}"],
    "Pulumi token": [f"pul-{hexadecimal(40)}"],
    "Terraform token": [f"abcdefghijklmn.atlasv1.{made_up(67)}"],
    "Tailscale key": [f"tskey-auth-{made_up(17)}-{made_up(33)}"],
    "GitHub token": [
        GITHUB,
        f"gho_{made_up(36)}",
        f"github_pat_{made_up(22)}_{made_up(59)}",
        f"ghs_1234567_eyJ{made_up(33)}.eyJ{made_up(380)}.{made_up(86)}",
    ],
    "GitLab token": [
        f"glpat-{made_up(20)}",
        f"glrt-{made_up(40)}.01.{hexadecimal(9)}",
        f"glft-{made_up(20)}",
    ],
    "npm token": [f"npm_{made_up(36)}"],
    "PyPI token": [f"pypi-AgEIcHlwaS5vcmc{made_up(60)}"],
    "RubyGems key": [f"rubygems_{hexadecimal(48)}"],
    "Docker token": [f"dckr_pat_{made_up(27)}"],
    "CircleCI token": [f"CCIPAT_{made_up(22)}_{hexadecimal(40)}"],
    "Buildkite token": [f"bkua_{hexadecimal(40)}"],
    "Anthropic key": [f"sk-ant-api03-{made_up(90)}"],
    "OpenAI key": [f"sk-{made_up(20)}T3BlbkFJ{made_up(20)}", f"sk-proj-{made_up(74)}T3BlbkFJ{made_up(74)}"],
    "OpenRouter key": [f"sk-or-v1-{hexadecimal(64)}"],
    "Groq key": [f"gsk_{made_up(52)}"],
    "xAI key": [f"xai-{made_up(80)}"],
    "Perplexity key": [f"pplx-{made_up(48)}"],
    "Hugging Face token": [f"hf_{made_up(34)}"],
    "Replicate token": [f"r8_{made_up(37)}"],
    "LangSmith key": [f"lsv2_pt_{hexadecimal(32)}_{hexadecimal(10)}"],
    "Stripe key": [f"sk_live_{made_up(24)}", f"rk_live_{made_up(99)}", f"sk_org_live_{made_up(140)}"],
    "webhook secret": [f"whsec_{made_up(32)}"],
    "Shopify token": [f"shpat_{hexadecimal(32)}"],
    "Square token": [f"sq0csp-{made_up(43)}"],
    "SendGrid key": [f"SG.{made_up(22)}.{made_up(43)}"],
    "Slack token": [
        f"xoxb-{'12345678-' * 2}{made_up(24)}",
        f"xoxe-1-{made_up(146)}",
        f"xoxe.xoxb-1-{made_up(164)}",
        f"xoxe.xoxp-1-{made_up(166)}",
        f"xapp-1-{made_up(11)}-12345678-{hexadecimal(64)}",
    ],
    "Slack webhook": [f"https://hooks.slack.com/services/T012345678/B012345678/{made_up(24)}"],
    "Discord webhook": [f"https://discord.com/api/webhooks/{'123456789' * 2}/{made_up(68)}"],
    "Vault token": [f"hvs.{made_up(95)}", f"hvr.{made_up(24)}"],
    "Doppler token": [f"dp.st.dev.{made_up(43)}", f"dp.audit.{made_up(40)}"],
    "1Password token": [f"ops_eyJ{made_up(600)}"],
    "Atlassian token": [f"ATATT3{made_up(177)}={made_up(8)}"],
    "Linear key": [f"lin_api_{made_up(40)}"],
    "Notion token": [f"ntn_{made_up(46)}"],
    "Figma token": [f"figd_{made_up(40)}"],
    "Postman key": [f"PMAK-{hexadecimal(24)}-{hexadecimal(34)}"],
    "Sentry token": [f"sntryu_{hexadecimal(64)}"],
    "Grafana token": [f"glsa_{made_up(32)}_{hexadecimal(8)}"],
    "New Relic key": [f"NRAK-{made_up(27)}"],
}
