"""Runs the add-on's test in Godot 3: `python3 run.py GODOT FOLKWAYS`.

That Godot has no pipes, so this relays a socket on the loopback to `folkways serve`.
"""

import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path


def relay(listener: socket.socket, folkways: str) -> None:
    connection, _ = listener.accept()
    pipe = subprocess.PIPE
    with connection, subprocess.Popen([folkways, "serve"], stdin=pipe, stdout=pipe) as server:
        assert server.stdin and server.stdout
        for request in connection.makefile("rb"):
            server.stdin.write(request)
            server.stdin.flush()
            response = server.stdout.readline()
            connection.sendall(struct.pack("<I", len(response)) + response)


def main(godot: str, folkways: str) -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        project = Path(folder) / "project"
        shutil.copytree(Path(__file__).parent.parent, project)
        (project / "project.godot").write_text("config_version=4\n")
        threading.Thread(target=relay, args=(listener, folkways), daemon=True).start()
        run = subprocess.run(
            ["timeout", "120", godot, "--path", project, "--script", "test/play.gd"],
            env={**os.environ, "HOME": folder, "FOLKWAYS_PORT": str(listener.getsockname()[1])},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    print(run.stdout)
    has_failed = "FAILED" in run.stdout or "SCRIPT ERROR" in run.stdout
    return int(has_failed or "finished" not in run.stdout)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
