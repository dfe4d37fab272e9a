"""Drives Folkways from Python through `folkways serve`, with nothing but the standard library.

It plays the dinner as a guest who forgets about shoes, and prints the debrief.

    python3 examples/python/host.py [PATH_TO_FOLKWAYS]
"""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any, TypedDict, cast

PROTOCOL = 1


class Phrase(TypedDict):
    text: str
    gloss: str | None


class Speech(Phrase):
    speaker: str | None
    name: str | None


class Happening(TypedDict):
    """The fields that this example reads. There are more."""

    id: int
    time: int
    text: str | None
    gloss: str | None
    speech: list[Speech]


class Choice(Phrase):
    id: str


class Prompt(TypedDict):
    place: Phrase
    choices: list[Choice]


class Step(TypedDict):
    time: int
    happenings: list[Happening]
    prompt: Prompt | None


class Loaded(TypedDict):
    time: int
    end: int
    player: str | None


class Conduct(TypedDict):
    norm: str
    kept: bool
    offended: list[str]


class RefusedError(Exception):
    """An error reply. The server is still there, and nothing has changed."""


class Folkways:
    """One `folkways serve`, which runs one town at a time."""

    def __init__(self, program: str) -> None:
        self._server = subprocess.Popen(
            [program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._last_id = 0

    def call(self, method: str, **params: object) -> dict[str, Any]:
        requests, replies = self._server.stdin, self._server.stdout
        assert requests is not None and replies is not None
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        print(json.dumps(request), file=requests, flush=True)
        reply = json.loads(replies.readline())
        if "error" in reply:
            raise RefusedError(reply["error"]["message"])
        return cast("dict[str, Any]", reply["result"])

    def load(self, scene: str, language: str, gloss: str) -> Loaded:
        loaded = self.call("load", protocol=PROTOCOL, scene=scene, language=language, gloss=gloss)
        return cast(Loaded, loaded)

    def play_until(self, time: int) -> Step:
        return cast(Step, self.call("step", until=time, as_player=True))

    def conduct(self) -> list[Conduct]:
        return cast("list[Conduct]", self.call("debrief")["conduct"])

    def close(self) -> None:
        self._server.communicate()


def tell(happening: Happening) -> None:
    if happening["text"]:
        print(f"{happening['text']} ({happening['gloss']})")
    for line in happening["speech"]:
        print(f"  {line['name'] or '?'}: {line['text']} ({line['gloss']})")


def main() -> None:
    town = Folkways(sys.argv[1] if len(sys.argv) > 1 else "folkways")
    loaded = town.load("dinner", language="ko", gloss="en")
    town.call("command", play=loaded["player"])
    try:
        town.call("command", choose="start_eating(alex)")
    except RefusedError as refusal:
        print(f"Refused: {refusal}")

    wishes = ["go(alex, living_room)", "bow_to(alex, gran)", "say_goodbye(alex, mother)"]
    while True:
        step = town.play_until(loaded["end"])
        for happening in step["happenings"]:
            tell(happening)
        if step["prompt"] is None or step["time"] >= loaded["end"]:
            break
        possible = {choice["id"] for choice in step["prompt"]["choices"]}
        town.call("command", choose=wishes.pop(0) if wishes and wishes[0] in possible else "wait")

    for deed in town.conduct():
        verdict = "kept" if deed["kept"] else f"broken, to the dismay of {deed['offended']}"
        print(f"{deed['norm']}: {verdict}")
    print("The mother's regard:", town.call("query", expression="mother.regard")["value"])
    town.close()


if __name__ == "__main__":
    main()
