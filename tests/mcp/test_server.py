"""The real server, as a process, through the official client."""

import json
import os
import re

import anyio
from mcp import Client, StdioServerParameters, stdio_client

from strata.mcp.access import AgentAccess
from strata.mcp.server import build_server
from tests.curation.rounds import rewrite
from tests.vaults import EXPIRED, MEMORY, STRATA


def converse(vault, flags, *calls):
    async def talk():
        server = StdioServerParameters(
            command=STRATA[0], args=[*STRATA[1:], "mcp", "-v", str(vault.root), *flags], env=dict(os.environ)
        )
        async with Client(stdio_client(server)) as client:
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
            return (await client.list_tools()).tools, [
                ("refused: " * result.is_error) + result.content[0].text for result in results
            ]

    return anyio.run(talk)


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


def test_a_prompt_starts_a_round(vault):
    async def talk():
        async with Client(build_server(AgentAccess(vault.session))) as client:
            return await client.get_prompt("curate")

    assert "Call the tool `curate`" in anyio.run(talk).messages[0].content.text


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
    assert build_server(AgentAccess(vault.session)).version == vault.run("--version").out.split()[-1]


def test_read_only_it_lists_no_tool_that_can_only_write(vault):
    tools, [refusal] = converse(vault, ["--read-only"], ("remember", {"text": "A fact"}))
    assert {tool.name for tool in tools} == {"context", "recall", "history", "status", "review", "curate"}
    assert all(tool.annotations.read_only_hint for tool in tools) and "read-only" in refusal


def test_a_list_comes_as_structured_content_too_which_gemini_needs(vault):
    vault.run("remember 'The gateway is 192.0.2.1' --subject gateway")
    server = build_server(AgentAccess(vault.session))
    for tool, arguments in (("recall", {"query": "gateway"}), ("history", {"subject": "gateway"}), ("review", {})):
        result = anyio.run(server.call_tool, tool, arguments)
        assert result.structured_content == {"result": json.loads(result.content[0].text)}
    status = anyio.run(server.call_tool, "status", {})
    assert status.structured_content == json.loads(status.content[0].text)
