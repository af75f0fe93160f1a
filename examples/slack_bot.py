"""A Slack assistant with one memory for the workspace. It answers mentions and direct messages.

    pip install slack_bolt
    SLACK_BOT_TOKEN=xoxb-… SLACK_APP_TOKEN=xapp-… python examples/slack_bot.py team.db [MODEL]

The app needs Socket Mode, the four `message.*` events with their `*:history` and `*:read` scopes,
`users:read` and `chat:write`. To let it pass on a direct message, reply to that message with
"share with @someone".
"""

import html
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import Any

from cachetools.func import ttl_cache
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler

from tomplugin import Tracker
from tomplugin.agents.assistant import shared_assistant
from tomplugin.errors import InputError, UnknownNameError

NAME = "Aide"
MENTION = re.compile(r"<@(\w+)(?:\|[^>]*)?>")


def listen(app: App, tracker: Tracker, model: Any = None) -> None:
    """Have a Bolt app record every message that it is sent, and answer those that are for it."""
    slack, me = app.client, app.client.auth_test()["user_id"]
    assistant: Any = shared_assistant(
        model, name=NAME, tracker=tracker, when="addressed", recall=lambda _, lines: lines[-200:]
    )

    @ttl_cache(maxsize=10_000, ttl=600)
    def user(id: str) -> Any:
        return slack.users_info(user=id)["user"]

    def name(id: str) -> str:
        return NAME if id == me else str(user(id).get("real_name") or id)

    def audience(channel: str) -> dict[str, Any]:
        """Return who is in a channel. Slack is asked each time, since events can be missed."""
        pages = slack.conversations_members(channel=channel, limit=1000)
        members = {id: name(id) for page in pages for id in page["members"] if id != me}
        public = not slack.conversations_info(channel=channel)["channel"]["is_private"]
        return {"channel": channel, "members": members, "public": public, "history": True}

    @app.event("message")
    def on_message(event: dict[str, Any], say: Callable[..., object]) -> None:
        channel, message = event["channel"], event.get("message", event)  # An edit is wrapped.
        if event.get("subtype") == "message_deleted":
            with suppress(UnknownNameError):
                tracker.retract(f"{channel}/{event['deleted_ts']}")
            return
        is_said = message.get("subtype") in (None, "thread_broadcast", "file_share")
        if not is_said or "bot_id" in message:
            return
        author, text, thread = message["user"], message["text"], message.get("thread_ts")
        is_direct = event["channel_type"] == "im"
        post: dict[str, Any] = {"direct": True} if is_direct else audience(channel)
        # Anyone may be told of a public channel, and Slack lets no guest or outsider read one.
        people = map(user, post.get("members", [author]))
        if any(one.get("is_restricted") or one.get("is_stranger") for one in people):
            return
        post |= {"speaker": name(author), "key": author}
        if thread and is_direct and text.lower().startswith("share with <@"):
            post |= {"id": f"{channel}/{thread}", "share_with": MENTION.findall(text)}
            try:
                assistant.invoke({"post": post})
                say("I may now tell them.", thread_ts=thread)
            except InputError as error:
                say(str(error), thread_ts=thread)
            return
        text = MENTION.sub(lambda found: name(found[1]), text)
        zone = timezone(timedelta(seconds=user(author).get("tz_offset", 0)))
        post |= {
            "id": f"{channel}/{message['ts']}",
            "text": html.unescape(re.sub(r"<(#\w+)(?:\|[^>]*)?>", r"\1", text)),
            "time": datetime.fromtimestamp(float(message["ts"]), zone),
            "reply_to": thread and f"{channel}/{thread}",
            "edited": message is not event,
        }
        # Slack sends an event again if it is in doubt, and then there is no second reply.
        if reply := assistant.invoke({"post": post})["reply"]:
            safe = html.escape(reply, quote=False)
            say(re.sub(r"#([CG][A-Z0-9]{4,})\b", r"<#\1>", safe), thread_ts=thread)


if __name__ == "__main__":
    app = App(token=os.environ["SLACK_BOT_TOKEN"])
    listen(app, Tracker.open(sys.argv[1]), *sys.argv[2:3])
    SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).start()  # type: ignore[no-untyped-call]
