import pytest

from strata.markdown.secrets import find_secrets, redact
from tests.vaults import INBOX

# Made up, and put together here so that no scanner takes this file for a leak.
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PASSWORD = "Vq8madeUpPass"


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
