"""The real server, as a process, through the official client."""

import io
import json
import os
import re

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from strata.mcp.access import AgentAccess
from strata.mcp.server import build_server
from tests.curation.rounds import rewrite
from tests.vaults import EXPIRED, MEMORY, STRATA


def with_a_client(vault, talk, flags=(), **options):
    async def connect():
        server = StdioServerParameters(
            command=STRATA[0], args=[*STRATA[1:], "mcp", "-v", str(vault.root), *flags], env=dict(os.environ)
        )
        async with Client(stdio_client(server), **options) as client:
            return await talk(client)

    return anyio.run(connect)


def converse(vault, flags, *calls):
    async def talk(client):
        results = [await client.call_tool(name, arguments) for name, arguments in calls]
        answers = [("refused: " * result.is_error) + result.content[0].text for result in results]
        return (await client.list_tools()).tools, answers

    return with_a_client(vault, talk, flags)


def ask(vault, method, **params):
    return build_server(AgentAccess(vault.session)).reply_to(json.dumps({"id": 1, "method": method, "params": params}))


def test_a_session(vault):
    vault.memory(EXPIRED + "- The locker is by the blue door\n")
    tools, answers = converse(
        vault,
        [],
        ("recall", {"query": "kafka"}),
        ("remember", {"text": "The gateway is 192.0.2.1", "subject": "gateway"}),
        ("history", {"subject": "gateway", "as_of": "2026-03-31"}),
        ("journal", {"text": "Moved the database", "how": "dump and load", "outcome": "done"}),
        ("snapshot", {"text": "First goal"}),
        ("snapshot", {"text": "Second goal\n# not a heading"}),
        ("forget", {"entry": "locker"}),
        ("context", {}),
        ("status", {}),
        ("review", {}),
    )
    assert {tool.name for tool in tools} == {
        "recall",
        "remember",
        "context",
        "journal",
        "snapshot",
        "history",
        "status",
        "review",
        "forget",
        "curate",
        "progress",
    }
    assert all(tool.description for tool in tools) and not any(answer.startswith("refused") for answer in answers)
    assert json.loads(answers[0])[0]["path"] == MEMORY and json.loads(answers[2])[0]["status"] == "active"
    assert "Second goal" in answers[7] and "First goal" not in answers[7] and "locker" not in answers[7]
    assert "**How**: dump and load" in vault.read("10-journal/2026-03-31.md")
    assert vault.maintain()["archived_count"] == 0


def test_read_only_writes_nothing_not_even_a_use(vault):
    vault.memory(EXPIRED)
    before = vault.tree()
    writes = [(name, {"text": "x"}) for name in ("remember", "journal", "snapshot")]
    writes += [("forget", {"entry": "kafka"}), ("review", {"action": "accept", "id": "x"})]
    _, answers = converse(vault, ["--read-only"], ("recall", {"query": "kafka"}), *writes)
    assert "kafka" in answers[0] and all("refused" in answer and "read-only" in answer for answer in answers[1:])
    assert vault.tree() == before


def test_a_round_of_curation(vault):
    vault.memory("- Reports should be brief.\n")
    proposals = [rewrite("Keep reports brief", "should be brief"), "nonsense"]
    _, [worksheet] = converse(vault, ["--read-only"], ("curate", {}))
    answer = ("curate", {"sheet": json.loads(worksheet)["sheet"], "proposals": proposals})
    assert "read-only" in converse(vault, ["--read-only"], answer)[1][0]
    _, [result, again] = converse(vault, [], answer, ("curate", {"budget": 2_000}))
    assert json.loads(result)["dropped"][0]["number"] == 2 and not json.loads(again)["passages"]
    _, [refusal] = converse(vault, [], ("review", {"action": "accept", "id": json.loads(result)["outdated"][0]["id"]}))
    assert "waits for a person" in refusal


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_prompt_starts_a_round_with_a_handshake_and_without(vault, mode):
    async def talk(client):
        [listed] = (await client.list_prompts()).prompts
        assert not (await client.list_resources()).resources and not (await client.call_tool("status")).is_error
        return client.protocol_version, client.server_info.version, await client.get_prompt(listed.name)

    protocol, version, prompt = with_a_client(vault, talk, mode=mode)
    assert "Call the tool `curate`" in prompt.messages[0].content.text and (protocol > "2026") == (mode == "auto")
    assert version == vault.run("--version").out.split()[-1]


def test_the_hints_are_true_and_no_choice_is_empty_which_gemini_refuses(vault):
    tools, [found] = converse(vault, [], ("recall", {"query": "desk", "stratum": "L4"}))
    named = {tool.name: tool for tool in tools}
    assert "Tidied the desk" in found and not re.search(
        r'"enum": [^]]*""', json.dumps([tool.input_schema for tool in tools])
    )
    assert {name for name in named if named[name].annotations.destructive_hint} == {
        "forget",
        "snapshot",
        "review",
        "curate",
        "progress",
    }
    assert {name for name in named if named[name].annotations.read_only_hint} == {"context", "history", "status"}


def test_read_only_it_lists_no_tool_that_can_only_write(vault):
    tools, [refusal] = converse(vault, ["--read-only"], ("remember", {"text": "A fact"}))
    assert {tool.name for tool in tools} == {"context", "recall", "history", "status", "review", "curate"}
    assert all(tool.annotations.read_only_hint for tool in tools) and "read-only" in refusal


def test_a_list_comes_as_structured_content_too_which_gemini_needs(vault):
    vault.run("remember 'The gateway is 192.0.2.1' --subject gateway")
    for tool, arguments in (("recall", {"query": "gateway"}), ("history", {"subject": "gateway"}), ("review", {})):
        result = ask(vault, "tools/call", name=tool, arguments=arguments)["result"]
        assert result["structuredContent"] == {"result": json.loads(result["content"][0]["text"])}
    status = ask(vault, "tools/call", name="status")["result"]
    assert status["structuredContent"] == json.loads(status["content"][0]["text"])


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("recall", {"query": "desk", "limit": "3", "project": None, "wait_for_previous": True}, ""),
        ("remember", {"text": "A debt", "tags": ["private"]}, "no tags"),
        ("recall", {"query": "half a \ud83d"}, ""),
        ("progress", {"project": "atlas", "next": '["Oil the press"]'}, ""),
        ("recall", {}, "query"),
        ("recall", {"query": "desk", "limit": 0}, "limit"),
        ("recall", {"query": "desk", "since": "spring"}, "since"),
        ("erase", {}, "no tool"),
    ],
)
def test_arguments_are_taken_as_meant_or_refused_by_name(vault, tool, arguments, cause):
    vault.project()
    result = ask(vault, "tools/call", name=tool, arguments=arguments)["result"]
    assert result["isError"] == bool(cause) and cause in result["content"][0]["text"]


def test_a_bad_line_gets_an_error_and_the_server_goes_on(vault):
    lines = [b"{", b"\xff", b"[]", b"\n", b'{"method": "notifications/initialized"}', b'{"id": 1, "method": "dance"}']
    lines += [rb'{"id": 2, "method": "ping", "params": {"\ud800": 1}}', b'{"id": 3, "method": "ping"}']
    build_server(AgentAccess(vault.session)).serve(lines, printed := io.StringIO())
    replies = [json.loads(line) for line in printed.getvalue().splitlines()]
    assert [reply.get("error", {}).get("code") for reply in replies] == [-32700, -32700, -32600, -32601, -32602, None]


def test_a_version_that_it_does_not_know_is_answered_with_one_that_it_does(vault):
    assert ask(vault, "initialize", protocolVersion="2024-11-05")["result"]["protocolVersion"] == "2024-11-05"
    assert ask(vault, "initialize", protocolVersion="2099-01-01")["result"]["protocolVersion"] == "2025-11-25"
    refusal = ask(vault, "tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"})["error"]
    assert refusal["data"]["supported"] == ["2026-07-28"]
