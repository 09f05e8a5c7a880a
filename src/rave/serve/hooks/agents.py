"""Each agent's protocol: the events that it sends, the answers that it takes, and its settings."""

import os
from typing import Any, NamedTuple

from rave.serve.hooks.events import Answer, Event, Moment

TIMEOUT_SECONDS = 60
"""For the agent's settings. We answer within 25 s, since Copilot's default is 30 s."""
_MOMENTS = {
    **dict.fromkeys(("sessionstart",), Moment.START),
    **dict.fromkeys(
        ("userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt"), Moment.PROMPT
    ),
    **dict.fromkeys(("posttooluse", "afterfileedit"), Moment.EDIT),
    **dict.fromkeys(("stop", "agentstop"), Moment.STOP),
    **dict.fromkeys(("sessionend",), Moment.END),
}
# Copilot's events in camel case do not say their names. Each has a field that the others lack.
_TELLING_FIELDS = {
    "stopReason": "agentStop",
    "toolResult": "postToolUse",
    "source": "sessionStart",
    "prompt": "userPromptSubmitted",
    "reason": "sessionEnd",
}
_NAMES = {
    Moment.START: "SessionStart",
    Moment.PROMPT: "UserPromptSubmit",
    Moment.EDIT: "PostToolUse",
    Moment.STOP: "Stop",
}
Json = dict[str, Any]


class Agent(NamedTuple):
    title: str
    hooks_file: str
    mcp_file: str


AGENTS = {
    "claude": Agent("Claude Code", ".claude/settings.json", ".mcp.json"),
    "codex": Agent("Codex", ".codex/hooks.json", ".codex/config.toml"),
    "cursor": Agent("Cursor", ".cursor/hooks.json", ".cursor/mcp.json"),
    "copilot": Agent("Copilot", ".github/hooks/rave.json", ".vscode/mcp.json"),
}


def name_of(payload: Json) -> str:
    told = (name for field, name in _TELLING_FIELDS.items() if field in payload)
    name = payload.get("hook_event_name") or payload.get("hookEventName") or next(told, "")
    return str(name or ("Stop" if {"stop_hook_active", "loop_count"} & payload.keys() else ""))


def read(agent: str, payload: Json) -> Event:
    """Raises `ValueError` for what is no event of an agent."""
    if not (name := name_of(payload)):
        raise ValueError("it does not say which event it is")
    moment = _MOMENTS.get(name.lower())
    if moment is Moment.STOP and payload.get("status", "completed") != "completed":
        moment = None  # the person has interrupted Cursor
    names = (payload.get(field) for field in ("conversation_id", "session_id", "sessionId"))
    folders = payload.get("workspace_roots") or [payload.get("cwd") or os.getcwd()]
    if not isinstance(folders, list) or not all(isinstance(each, str) for each in folders):
        raise ValueError("its folder is not a path")
    is_continuing = bool(payload.get("stop_hook_active") or payload.get("loop_count"))
    return Event(moment, f"{agent} {next(filter(None, names), '')}", folders, is_continuing)


def takes_context(agent: str, payload: Json) -> bool:
    """Whether the agent gets to see an answer to this event."""
    name = name_of(payload)
    is_seen = name.lower() in ("posttooluse", "stop", "agentstop")
    return is_seen or (name == "UserPromptSubmit" and agent in ("claude", "codex"))


def written(agent: str, moment: Moment, answer: Answer) -> Json:
    to_agent, to_person = answer
    if agent == "cursor":  # it has no field for the person
        if moment is Moment.PROMPT:
            return {"continue": True}
        field = "followup_message" if moment is Moment.STOP else "additional_context"
        return {field: to_agent} if to_agent else {}
    output: Json = {"systemMessage": to_person} if to_person else {}
    if not to_agent:
        return output
    is_stop = moment is Moment.STOP
    fields = (
        {"decision": "block", "reason": to_agent} if is_stop else {"additionalContext": to_agent}
    )
    # Copilot's command reads the fields at the top, and VS Code reads them from inside.
    if is_stop or agent == "copilot":
        output |= fields
    if not is_stop or agent == "copilot":
        output["hookSpecificOutput"] = {"hookEventName": _NAMES[moment], **fields}
    return output


def hooks(agent: str, command: str) -> Json:
    """What its file of hooks needs."""
    run = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
    if agent == "cursor":
        del run["type"]
        names = ("sessionStart", "beforeSubmitPrompt", "postToolUse", "stop")
        return {"version": 1, "hooks": {name: [run] for name in names}}
    if agent == "copilot":
        run = {"type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS}
        return {"version": 1, "hooks": {name: [run] for name in _NAMES.values()}}
    tools = "Edit|Write|MultiEdit|NotebookEdit|Bash" if agent == "claude" else "apply_patch|Bash"
    matchers = {_NAMES[Moment.EDIT]: {"matcher": tools}}
    return {
        "hooks": {name: [matchers.get(name, {}) | {"hooks": [run]}] for name in _NAMES.values()}
    }
