"""The Slack example, through Bolt's own dispatch and client, against Slack's API on loopback."""

import json
import runpy
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from slack_bolt import App, BoltRequest
from slack_sdk import WebClient
from support.models import FakeModel

from benchmarks.threads import InstantReader
from tomplugin import Tracker

listen = runpy.run_path(str(Path(__file__).parents[2] / "examples/slack_bot.py"))["listen"]
NAMES = {"UANA": "Ana Li", "UBEN": "Ben", "UTOM": "Tom", "UGUEST": "Guest"}
MONDAY = 1_803_891_600  # 2027-03-01 09:00 UTC
DAY = 86_400


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        is_json = "json" in (self.headers["Content-Type"] or "")
        given = json.loads(body) if is_json else dict(parse_qsl(f"{url.query}&{body.decode()}"))
        data = json.dumps({"ok": True, **self.server.slack.call(url.path[1:], given)}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Slack:
    def __init__(self, url, path):
        self.members = {"GLAUNCH": ["UBOT", "UANA", "UBEN"], "CGENERAL": ["UBOT", "UANA"]}
        self.posted, self.clock, self._url, self._path = [], MONDAY, url, path

    def start(self, model=None):
        client = WebClient("xoxb-test", base_url=self._url)
        self.app = App(client=client, signing_secret="test", process_before_response=True)
        self.tracker = Tracker.open(self._path, reader=InstantReader())
        listen(self.app, self.tracker, model)

    def call(self, method, given):
        if method == "users.info":
            id = given["user"]
            return {"user": {"real_name": NAMES[id], "is_restricted": id == "UGUEST"}}
        if method == "conversations.members":  # In pages of two.
            members, start = self.members[given["channel"]], int(given.get("cursor", 0))
            more = {"next_cursor": str(start + 2) if members[start + 2 :] else ""}
            return {"members": members[start : start + 2], "response_metadata": more}
        if method == "conversations.info":
            return {"channel": {"is_private": given["channel"].startswith("G")}}
        if method == "chat.postMessage":
            self.posted.append((given["channel"], given.get("thread_ts"), given["text"]))
            return {}
        if method == "conversations.replies":  # Bolt looks there to post in a direct thread.
            return {"messages": []}
        assert method == "auth.test"
        return {"user_id": "UBOT", "bot_id": "BBOT", "team_id": "T1"}

    def deliver(self, channel, **event):
        kind = {"D": "im", "G": "group", "C": "channel"}[channel[0]]
        event |= {"type": "message", "channel": channel, "channel_type": kind}
        body = {"type": "event_callback", "team_id": "T1", "event": event}
        assert self.app.dispatch(BoltRequest(body=body, mode="socket_mode")).status == 200

    def write(self, user, channel, text, **more):
        self.clock += 60
        self.deliver(channel, user=user, text=text, ts=(ts := f"{self.clock}.000100"), **more)
        return ts


@pytest.fixture
def slack(tmp_path, monkeypatch):
    for name in ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        server.slack = Slack(f"http://127.0.0.1:{server.server_port}/", tmp_path / "team.db")
        yield server.slack
        server.shutdown()
        server.slack.tracker.close()


def test_it_answers_a_mention_once_in_its_thread_from_what_the_channel_may_know(slack):
    slack.start(model := FakeModel("Thursday <!channel>"))
    first = slack.write("UANA", "GLAUNCH", "We ship on Thursday &amp; rest on Friday.")
    slack.write("UANA", "DANA", "I am resigning.")
    ts = slack.write("UBEN", "GLAUNCH", "<@UBOT> when?", thread_ts=first)
    slack.deliver("GLAUNCH", user="UBEN", text="<@UBOT> when?", ts=ts, thread_ts=first)
    assert slack.posted[1:] == [("GLAUNCH", first, "Thursday &lt;!channel&gt;")]
    assert "Ana Li: We ship on Thursday & rest" in model.texts[-1] and len(model.texts) == 2
    assert "resigning" not in model.texts[-1]
    slack.write("UANA", "CGENERAL", "<@UBOT> any news?")
    assert "Thursday" not in model.texts[-1] and "resigning" not in model.texts[-1]


def test_a_joiner_is_caught_up_since_a_day_after_a_restart(slack):
    slack.start()
    slack.clock -= 3 * DAY
    slack.write("UANA", "GLAUNCH", "Old news.")
    slack.clock += 3 * DAY
    slack.write("UANA", "GLAUNCH", "Fresh news.")
    slack.tracker.close()
    slack.start()
    slack.clock += 2 * DAY
    slack.members["GLAUNCH"].append("UTOM")
    slack.write("UTOM", "GLAUNCH", "Hello, all.")
    slack.write("UTOM", "DTOM", "What did I miss in <#GLAUNCH|launch> since Monday?")
    assert slack.posted == [("DTOM", None, "- [Mon 2027-03-01 09:02+00:00] Ana Li: Fresh news.")]


def test_edits_deletions_and_leaving_reach_the_memory(slack):
    slack.start(model := FakeModel("Noted."))
    edited, deleted = (slack.write("UANA", "GLAUNCH", word) for word in ("alpha", "beta"))
    new = {"user": "UANA", "text": "gamma", "ts": edited}
    slack.deliver("GLAUNCH", subtype="message_changed", message=new)
    slack.deliver("GLAUNCH", subtype="message_deleted", deleted_ts=deleted)
    slack.members["GLAUNCH"].remove("UBEN")
    slack.write("UANA", "GLAUNCH", "delta")
    slack.write("UBEN", "DBEN", "Well?")
    found = [word for word in ("alpha", "beta", "gamma", "delta") if word in model.texts[-1]]
    assert found == ["gamma"]


def test_a_person_shares_their_own_direct_message_and_a_guest_gets_nothing(slack):
    slack.start(model := FakeModel("Noted."))
    ts = slack.write("UANA", "DANA", "I am off sick.")
    slack.write("UBEN", "DBEN", "Where is Ana?")
    slack.write("UANA", "DANA", "Share with <@UBEN>", thread_ts=ts)
    slack.write("UBEN", "DBEN", "Where is Ana?")
    slack.write("UGUEST", "DGUEST", "What is new?")
    assert ["sick" in text for text in model.texts] == [True, False, True]
    assert ("DANA", ts, "I may now tell them.") in slack.posted
