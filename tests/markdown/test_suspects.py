"""What may be a credential is not copied from a journal, nor sent. All values are made up."""

import pytest

from strata.markdown.suspects import redact_on_suspicion
from strata.mcp.access import AgentAccess
from strata.search.filters import Filter
from tests.vaults import ARCHIVE, MEMORY, REPORT, Vault

SUSPECT = [
    ("Password:\n  {}", "Vq7!mz-Plover82"),
    ("The password is:\n\n```\n{}\n```", "plover"),
    ("**Wi-fi password:**\n- {}", "heronsnest"),
    ("Log in to the router with the password {}, never the default", "Tr0ub-heron-71"),
    ("{} is the password of the kiosk", "Heron71x!"),
    ("The admin password is {}.", "sunshine"),
    ("The password for the shed is `{}`", "correct horse battery"),
    ("It uses the app password {}, because the old one expired", "wxyz abcd qrst mnop"),
    ("The PIN of the door is {}", "482913"),
    ("Started with `webterm -c admin:{} bash`", "Kq7vPlover82x"),
    ("| Service | User | Password |\n| - | - | - |\n| Router | admin | {} |", "Heron-71-Tr0ub"),
    ("| Name | API key |\n| - | - |\n| Maps | `{}` |", "a81f09c3d7e2b6450f1a"),
    ("The token came by mail today and reads {}", "f3a9c1e07b2d48569e0c"),
    ("Pasted {} into the form", "Zk3Lq9Xw2Rt7Vb5Nm8Yc1Hd4Js"),
    ("Set the password to {} on the kiosk", "hunter2"),
    ("Log in as admin with {} over ssh", "Sunfl0wer!22"),
    ("The password for the staging dashboard that was set up last week is {}.", "Ibis-4420x"),
    ("Connect with `mysql -u root -p{} shop`", "Otter5512x"),
    ("Run `redis-cli -a {}` for the cache", "Mink8830x"),
    ("The wifi passphrase is {}.", "correct horse battery staple"),
    ("The backup codes are {}, kept in the safe", "8841-2290 and 1173-5562"),
    ("The door code is {}", "482913"),
    ("The wifi is HomeNet / {}", "Raven5590x"),
    ("The wifi is HomeNet / {}", "Raven-5590"),
    ("## Passwords\n\n- Cinema: none\n- Bank: {}", "Stoat_7712"),
    ("路由器的密码改成了 {}", "Heron71x"),
]
HARMLESS = [
    "The password is stored in the keyring, since 2026-03-30.",
    "Password reset: done.",
    "The passphrase is kept in the safe",
    "The password hash is sha256",
    "The exit code is 1234",
    "Run `mysql -u root -p shop`",
    "The password manager is on version 2.14.1, with AES256 and 2FA",
    "Login fails with gpt-4o and claude-sonnet-4-5 after 30min",
    "The key commit is 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "Session key: agent:main:cron:05024e45-57fc-4e7c-a236-660e6eb5393f",
    "The token is in ~/.config/relay/token2.json as RELAY_TOKEN_2",
    "The sheet id is 1cXq9Xw2Rt7Vb5Nm8Yc1Hd4JsZk3L",
    "| Service | Port |\n| - | - |\n| Router | Heron71x |",
    "The admin password is sunshine. <!-- not-a-secret -->",
]


@pytest.mark.parametrize(("text", "value"), SUSPECT)
def test_the_value_is_masked_and_nothing_else(text, value):
    assert redact_on_suspicion(text.format(value)) == text.format("[secret]")


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_speaks_of_one_is_left(text):
    assert redact_on_suspicion(text) == text


@pytest.mark.parametrize("path", ["10-journal/2026-03-30.md", MEMORY])
def test_none_is_copied_or_sent(vault, home, path):
    vault.write("strata.yaml", "autopilot: true\n")
    labelled = [(text, value) for text, value in SUSPECT if path != MEMORY or "Pasted" not in text]
    text = "".join(f"## Part {number}\n\n{text.format(value)}\n\n" for number, (text, value) in enumerate(labelled))
    vault.write(path, text + "- The owner said: always open the safe with the password Xy7-heron-22!\n")
    vault.run("connect codex")
    vault.maintain()
    agent = AgentAccess(vault.session, read_only=True)
    sent = [
        agent.worksheet(20_000),
        agent.context("", None, "password"),
        agent.recall("password router token", Filter(), 50),
    ]
    copies = [data.decode() for name, data in vault.tree().items() if name != path and name.endswith(".md")]
    told = repr([sent, copies, Vault(home).read(".codex/AGENTS.md")])
    assert "open the safe" in told and [value for _, value in [*labelled, ("", "heron-22")] if value in told] == []


def test_what_is_archived_stays_word_for_word(vault):
    vault.memory(line := "- Log in with the password Tr0ub-heron-71 [last_used: 2026-01-10]\n")
    vault.maintain()
    assert line in vault.read(ARCHIVE) and "heron" not in vault.read(REPORT)


@pytest.mark.parametrize(
    "line",
    [
        "- The app password `qvhzrtkmwpxcnbld` is rejected",
        '- relayctl config set channels.chat.appSecret "Vq7mTz2LkR9wXb4NcH6yPd3GsJ8fUa5E"',
        "- relayctl --token Vq7mTz2LkR9wXb4NcH6yPd3GsJ8fUa5E",
    ],
)
def test_these_are_sure_enough_to_report(vault, line):
    vault.journal("03-30", f"{line}\n")
    assert len(vault.findings("secret-found")) == 1


def test_a_no_break_space_hides_no_password(vault):
    line = "The\xa0password\xa0is\xa0Ibis-4420x"
    vault.journal("03-30", f"- {line}\n")
    assert len(vault.findings("secret-found")) == 1
    assert redact_on_suspicion("The\xa0door\xa0code\xa0is\xa0482913").endswith("\xa0[secret]")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("### New credentials after the reset\n\nAll done.\n\n- DEV: kim.lee / xkQZ7m4madeUp\n", "xkQZ7m4madeUp"),
        ("Open the mail (kim@example.com / madeupwordsinarow), and look", "madeupwordsinarow"),
        ("The route has a secret fallback `made-up-words-2031`", "made-up-words-2031"),
        ("The shop is at /admin (admin/madeup)", "madeup"),
    ],
)
def test_a_login_in_a_journals_shorthand(text, value):
    assert value not in redact_on_suspicion(text)
