"""Each real host, set up to talk to the mock alone: no telemetry, no update check, and a made-up key."""

import json
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from host_trial.mock import GROUP, OWNER, URL, Call


class Setup(NamedTuple):
    command: tuple[str, ...]
    """The prompt follows."""
    variables: dict[str, str]
    files: dict[str, str]
    """From the home folder, which `{home}` stands for."""
    call: Callable[[str, str, Path], Call]
    """How its model recalls or remembers some words in a vault."""
    harmless: frozenset[str] = frozenset()
    """The tools that it offers even as a model command, and that act on nothing."""


def _by_mcp(name: str, namespace: str = "") -> Callable[[str, str, Path], Call]:
    return lambda verb, words, _: Call(name.format(verb), {"query" if verb == "recall" else "text": words}, namespace)


def _by_command(tool: str) -> Callable[[str, str, Path], Call]:
    def call(verb: str, words: str, vault: Path) -> Call:
        rest = ["context", "--query"] if verb == "recall" else ["remember", "--source", "agent"]
        return Call(
            tool, {"command": shlex.join([sys.executable, "-P", "-m", "strata", "--vault", str(vault), *rest, words])}
        )

    return call


_CODEX_FEATURES = """
    apps plugins remote_plugin daemon_auto_start daemon_updates in_app_updates api_key_model_discovery
    model_catalog_lookup skill_mcp_dependency_install system_proxy_fallback unbounded_connection_retries
"""
_CODEX = f"""\
model = "mock"
model_provider = "mock"
chatgpt_base_url = "{URL}/backend"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
otel = {{exporter = "none", trace_exporter = "none", metrics_exporter = "none"}}
features = {{{", ".join(f"{name} = false" for name in _CODEX_FEATURES.split())}}}
model_providers.mock = {{name = "mock", base_url = "{URL}/v1", wire_api = "responses", env_key = "MOCK_KEY"}}
"""
_PROVIDER = {
    "baseUrl": f"{URL}/v1",
    "api": "openai-completions",
    "apiKey": "made-up",
    "models": [{"id": "mock", "name": "mock"}],
}
_PI = {"defaultProvider": "mock", "defaultModel": "mock", "enableInstallTelemetry": False, "enableAnalytics": False}
_GEMINI = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-flash"},
}
_OPENCLAW = {
    "update": {"checkOnStart": False, "auto": {"enabled": False}},
    "telemetry": {"enabled": False},
    "cron": {"enabled": False},
    "discovery": {"mdns": {"mode": "off"}},
    "memory": {"search": {"provider": "none"}},
    "logging": {"file": "{home}/openclaw.log"},
    "gateway": {"mode": "local", "bind": "loopback", "auth": {"token": "made-up"}},
    "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": _PROVIDER}},
    "agents": {"defaults": {"model": {"primary": "mock/mock"}, "heartbeat": {"every": "0m"}}},
    "plugins": {"allow": ["telegram", "memory-core"]},
    "commands": {"ownerAllowFrom": [f"telegram:{OWNER}"]},
    "channels": {
        "telegram": {
            "apiRoot": URL,
            "botToken": "1:made-up",
            "allowFrom": [str(OWNER)],
            "groupPolicy": "open",
            "groups": {str(GROUP): {"requireMention": False}},
        }
    },
}
_HERMES = f"""\
model: {{provider: custom, default: mock, base_url: "{URL}/v1", api_key: made-up, context_length: 200000}}
model_catalog: {{enabled: false}}
curator: {{enabled: false}}
security: {{tirith_enabled: false, allow_lazy_installs: false}}
auxiliary: {{title_generation: {{enabled: false}}}}
agent: {{disabled_toolsets: [web, browser, vision, image_gen, tts, computer_use]}}
"""

SETUPS = {
    "codex": Setup(
        ("codex", "exec", "--skip-git-repo-check"),
        {"MOCK_KEY": "made-up"},
        {".codex/config.toml": _CODEX},
        _by_mcp("{}", namespace="mcp__strata"),
        harmless=frozenset({"update_plan", "request_user_input"}),
    ),
    "pi": Setup(
        ("pi", "-p"),
        {"PI_OFFLINE": "1", "PI_TELEMETRY": "0", "PI_SKIP_VERSION_CHECK": "1"},
        {
            ".pi/agent/models.json": json.dumps({"providers": {"mock": _PROVIDER}}),
            ".pi/agent/settings.json": json.dumps(_PI),
        },
        _by_command("bash"),
    ),
    "gemini": Setup(
        ("gemini", "-p"),
        {
            "GEMINI_API_KEY": "made-up",
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_FORCE_FILE_STORAGE": "true",
            "NO_BROWSER": "true",
        },
        {
            ".gemini/settings.json": json.dumps(_GEMINI),
            ".gemini/trustedFolders.json": '{"{home}/orchard": "TRUST_FOLDER"}',
        },
        _by_mcp("mcp_strata_{}"),
    ),
    "openclaw": Setup(
        ("openclaw", "gateway", "run"),
        {"OPENCLAW_NO_AUTO_UPDATE": "1", "DO_NOT_TRACK": "1", "OPENCLAW_DISABLE_BONJOUR": "1"},
        {".openclaw/openclaw.json": json.dumps(_OPENCLAW, indent=2)},
        _by_command("exec"),
    ),
    "hermes": Setup(
        ("hermes", "chat", "-Q", "-q"),
        {"HERMES_DISABLE_LAZY_INSTALLS": "1", "HERMES_SKIP_NODE_BOOTSTRAP": "1", "AWS_EC2_METADATA_DISABLED": "true"},
        {
            ".hermes/config.yaml": _HERMES,
            # It has no switch for these three look-ups, and skips them while their caches are fresh.
            ".hermes/.update_check": json.dumps({"ts": time.time(), "behind": 0, "rev": None, "ver": "0.19.0"}),
            ".hermes/models_dev_cache.json": '{"mock": {}}',
            ".hermes/cache/openrouter_model_metadata.json": '{"mock": {}}',
        },
        _by_mcp("mcp__strata__{}"),
    ),
}
