"""A listener's requests as Chromium sends them, at a small fraction of its cost."""

import asyncio
import json
import re
import secrets
import socket
import time
from collections import defaultdict
from ipaddress import ip_network
from typing import Any

MOST_CONNECTIONS = 6
HEADERS = """\
Host: 127.0.0.1
Connection: keep-alive
sec-ch-ua-platform: "Linux"
User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36
sec-ch-ua: "Chromium";v="140", "Not=A?Brand";v="24"
sec-ch-ua-mobile: ?0
Accept: */*
Sec-Fetch-Site: same-origin
Sec-Fetch-Mode: cors
Sec-Fetch-Dest: empty
Referer: http://127.0.0.1/s/load/
Accept-Encoding: gzip, deflate, br, zstd
Accept-Language: en-US,en;q=0.9
Content-Type: application/json
""".replace("\n", "\r\n")

# Each listener has a loopback address of their own, as the rate limits expect of a crowd.
_addresses = iter(ip_network("127.1.0.0/16").hosts())
waits: dict[str, list[float]] = defaultdict(list)
"""The seconds that each request took, by kind."""


class Browser:
    def __init__(self, port: int) -> None:
        self.server, self.address, self.token = ("127.0.0.1", port), (str(next(_addresses)), 0), ""
        self.idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self.free = asyncio.Semaphore(MOST_CONNECTIONS)
        self.fetched: set[str] = set()

    def message(self, path: str, payload: Any = None) -> bytes:
        body = json.dumps(payload) if payload else ""
        return (
            f"{'POST' if payload else 'GET'} {path} HTTP/1.1\r\n{HEADERS}"
            f"Authorization: Visit {self.token}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        ).encode()

    async def request(self, kind: str, path: str, payload: Any = None) -> bytes:
        """Timed from when it is wanted, so a wait for a connection counts. Nothing is retried."""
        wanted_at = time.perf_counter()
        async with self.free:
            while self.idle and self.idle[0][0].at_eof():
                self.idle.pop(0)[1].close()
            if not self.idle:
                self.idle.append(await asyncio.open_connection(*self.server, local_addr=self.address))
            reader, writer = self.idle.pop()
            writer.write(self.message(path, payload))
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"Content-Length: (\d+)", head)
            assert head.startswith(b"HTTP/1.1 200") and length, head
            content = await reader.readexactly(int(length[1]))
            self.idle.append((reader, writer))
        waits[kind].append(time.perf_counter() - wanted_at)
        return content

    async def load_page(self) -> list[bytes]:
        """The page, and the files that it links to."""
        html = await self.request("page", "/s/load/")
        paths = re.findall(r'(?:src|href)="(/[^"]+)"', html.decode())
        return [html, *await asyncio.gather(*(self.request("page's files", path) for path in paths))]

    async def join(self) -> dict[str, Any]:
        payload = {"key": secrets.token_hex(16), "consent": True}
        joined = json.loads(await self.request("join", "/api/join/load", payload))
        self.token = joined["token"]
        return joined["visit"]

    async def send(self, kind: str, *events: dict[str, Any]) -> None:
        """Then fetch the clips that the reply announces."""
        payload = {"events": [event | {"key": secrets.token_hex(16)} for event in events]}
        reply = json.loads(await self.request(kind, "/api/visit/events", payload))
        assert all(outcome["outcome"] == "saved" for outcome in reply["outcomes"]), reply
        urls = {trial["clips"][0]["url"] for trial in reply["visit"]["trials"]} - self.fetched
        self.fetched |= urls
        await asyncio.gather(*(self.request("audio", url) for url in urls))

    def stall(self, path: str) -> socket.socket:
        """Ask through a tiny receive window, and never read."""
        narrow = socket.socket()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        narrow.connect(self.server)
        narrow.sendall(self.message(path))
        return narrow
