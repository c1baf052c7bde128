import pytest

from strata.markdown.secrets import find_secrets, redact
from tests.vaults import INBOX

# Made up, and put together here so that no scanner takes this file for a leak.
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PASSWORD = "Vq8madeUpPass"
HEX = "deadbeef0123456789abcdef" * 2
UUID = "123e4567-e89b-12d3-a456-426614174000"


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("token {} works", "ghp_" + TAIL),
        ("密钥是{}。", "sk-ant-" + TAIL),
        ("`{}`", "AKIA" + "QWERTYUIOPASDFGH"),
        ("postgres://app:{}@db.example.com", PASSWORD),
        ("**Password**: `{}`", PASSWORD),
        ("user `app`, password `{}`", PASSWORD),
        ("API_KEY={}", TAIL),
        ("redis://:{}@cache:6379", PASSWORD),
        ("curl -s -u admin:{} https://example.com", PASSWORD),
        ("Authorization: Bearer {}", TAIL),
        ("publish with {}", "npm_" + TAIL),
        ("-----BEGIN RSA " + "PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", TAIL * 2),
    ],
)
def test_a_credential_is_found_once_and_masked(template, value):
    text = f"First line\n- {template.format(value)}\n"
    assert [secret.line for secret in find_secrets(text.encode())] == [2]
    assert value not in redact(text) and redact(text).startswith("First line\n- ")


@pytest.mark.parametrize(
    "text",
    [
        "commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000",
        "postgres://user:password@localhost and postgres://app:${DB_PASSWORD}@db",
        "The password is in 1Password; password: see `~/.env2024/file`; API_KEY=your_api_key_goes_here_123",
        "Password: 1Password, password: argon2id, Password: AES-256-GCM encrypted",
        "curl -u admin:$PASSWORD -H 'Authorization: Bearer $TOKEN' https://example.com:8443/v1",
        "Fixed the password bug (3f786850e3)",
        f"postgres://app:{PASSWORD}@db <!-- not-a-secret -->",
    ],
)
def test_ordinary_text_raises_none(text):
    assert find_secrets(text.encode()) == []


def assert_only_the_value_is_masked(template, value):
    assert redact(template.format(value)) == template.format("[secret]")


@pytest.mark.parametrize("value", [HEX, TAIL, "zz_" + TAIL])
@pytest.mark.parametrize(
    "template",
    [
        "- **Token**: `{}`",
        "- **Token:** {}",
        "*Key*: {}.",
        "__Secret:__ {}",
        "`PAT`: {}",
        "**App Secret** (staging): {}",
        '"client_secret": "{}",',
        "export FOO_TOKEN={}",
        "botToken = '{}'",
        "Weather key updated: `{}`",
        "The token for staging is {}",
        "Use token `{}` there",
        "| Token | {} |",
        "| **API key** | `{}` | staging |",
        "API密钥: {}",
        "**令牌**：{}。",
        "秘钥是{}",
        "金鑰：`{}`",
        "飞书Token：{}",
        "API Key 已更新: `{}`",
        "***Token:*** {}",
        "https://example.com/v1?access_token={}&page=2",
        "https://example.com/#token={}",
    ],
)
def test_a_key_is_known_by_its_label(template, value):
    assert_only_the_value_is_masked(template, value)


@pytest.mark.parametrize("value", [PASSWORD, "madeup42", "Made#Up9!", "Made.Up9x"])
@pytest.mark.parametrize(
    "template",
    [
        "**Password:** {}",
        "The password is {}.",
        "DB_PASS={}",
        "user: ada, pass: {}",
        "pwd: {}",
        "| Password | {} |",
        "**密码**：{}，勿外传",
        "密碼：{}",
        "口令: {}",
        "授权码：{}",
        "账号 ada 密码 {}",
        "Login: ada / {}",
        "**Login:** `ada@example.com` / `{}`",
        "Log in with ada@example.com / {}",
        "Credentials: admin:{}",
        "Creds: root/{}",
        "Login: tester1/{}",
        "**Login with: admin / {}**",
        "Database password confirmed: `{}`",
        "Mail password corrected ({})",
        "adduser --password {} --admin",
        "User/password: ada / {}",
        "账号/密码：ada / {}",
        "**账号**: 13800000000 / {}",
        "| Login | ada / {} |",
    ],
)
def test_a_password_is_known_by_its_label(template, value):
    assert_only_the_value_is_masked(template, value)


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("API key: {}", UUID),
        ("Secret key: {}", "madeUp0/madeUp1/madeUp2/madeUp3/madeUp45"),
        ('{{"secret":"{}"}}', "made-up-phrase-2001"),
        ("密码：{}", "135790"),
        ("Password: `{}`", "m@de/up(9)"),
        ("**Token** — {}", TAIL),
        ("授权码: {}", "madeupmadeupmade"),
        ("App password: {} (mail)", "made upma deup made"),
        ("(port 80, password {})", "MadeUp2001$"),
        ("search with {}", "tvly-dev-" + TAIL),
        ("search with {}", "nvapi-" + TAIL),
        ("search with {}", "gsk_" + TAIL),
        ("https://discord.com/api/webhooks/1234/{}", TAIL),
    ],
)
def test_rarer_forms(template, value):
    assert_only_the_value_is_masked(template, value)


@pytest.mark.parametrize(
    "label",
    [
        "**Commit**",
        "Chat ID",
        "Token ID",
        "Document token",
        "folder_token",
        "app_token",
        "nextPageToken",
        "文档 token",
        "Session key",
        "**Cache key**",
        "Public key",
        "公钥",
        "Key commit",
        "Password hash",
        "Monkey",
        "compat",
        "First pass",
    ],
)
@pytest.mark.parametrize("value", [HEX, TAIL, UUID])
def test_an_id_is_no_credential(label, value):
    assert find_secrets(f"- {label}: `{value}`".encode()) == []


@pytest.mark.parametrize(
    "text",
    [
        f"Token: 0x{HEX[:40]}",
        f"Token: {TAIL[:27]}",
        f"Key: {UUID}",
        f"Token: {TAIL}... and key: {TAIL}… and API key: {TAIL}****",
        f"https://example.com/?page_token={TAIL}&key=the-name-of-a-page-in-2026",
        "Tokens: 120000, max_token=128000, | Token | 1200000 |",
        "**Token**: `SERVICE2_GATEWAY_ACCESS_TOKEN`, refresh_token: process.env.SERVICE2_REFRESH_TOKEN",
        "**API key**: credentials/service2-production.json",
        "Secret: prod-database-credentials-2026",
        "Key: agent:main:subagent:" + UUID,
        "API密钥: 放在团队的保险箱里，密码：见1Password",
        "Password: 16-character minimum; password changed: 2026-01-02; password: DB2_PASSWORD",
        "App password: kept with your keys",
        "| Reset password | ABC-1234 |",
        "| login2 | PASS | test42x |",
        "PASS: test_login2",
        "Login: ada@example.com / single sign-on",
        "Login: ada@example.com / OAuth2",
        "Login: ada@example.com / bob2@example.com",
        "Login: https://example.com/login2fa and login: localhost:8080",
        "Subscription login: vendor/model-5.1",
        "Credentials: secrets/service2.json, credentials: vault:service-2026",
        "Account: ada / ada2026",
        "Login: web / iOS17.2, private key: id_ed25519_made_up_deploy_key",
        "Use password rules (MADE-UP-123)",
        "APP2_SECRET=*** APP2_HUB_ADDRESS=hub, APP2_SECRET= APP2_HUB_ADDRESS=",
        f"Token: {HEX}[REDACTED]",
        f"https://meet.example.com/j/1234?pwd={TAIL}",
        "xai-model-4-fast-reasoning-latest",
    ],
)
def test_what_only_looks_labelled_raises_none(text):
    assert find_secrets(text.encode()) == []


def test_no_output_repeats_it(vault, home):
    line = f"Decided that atlas connects with postgres://app:{PASSWORD}@db.example.com/main"
    vault.project()
    vault.memory(f"- {line} [last_used: 2026-01-10]\n- {line} #anchor\n")
    vault.write(INBOX, f"- {line}\n- Something else\n")
    for day in ("03-29", "03-30"):
        vault.journal(day, f"## {line}\n- {line}\n")
    commands = [
        "check --json",
        "maintain --dry-run",
        "maintain --json",
        "search connects",
        "context",
        "review --explain",
        "log",
        "export",
    ]
    results = [vault.run(command, code=1 if command == "check --json" else 0) for command in commands]
    assert all(result.out for result in results)
    printed = "".join(result.out + result.err for result in results)
    printed += vault.run(f"remember '{line}'", code=2).err
    generated = [
        data for data in vault.tree().values() if data.startswith(b"---\nstrata:") and b"strata: archive" not in data
    ]
    caches = [file.read_bytes() for file in home.rglob("*.db")]
    assert "secret-found" in printed and "app:[secret]@db" in printed and PASSWORD not in printed
    assert generated and caches and not any(PASSWORD.encode() in data for data in [*generated, *caches])


def test_a_link_to_it_does_not_repeat_it(vault):
    vault.memory(f"- See [[ghp_{TAIL}]]\n")
    assert vault.codes() == ["secret-found"] and TAIL not in vault.run("links").out
