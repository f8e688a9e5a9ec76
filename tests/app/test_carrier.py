"""The Panel end of the wire."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from app.hosts.carrier import Carrier
from app.model.inbox import Inbox
from app.session import Session
from app.state import State
from hclust_core import InputError


def test_messages_reach_the_session_in_the_order_that_they_were_sent(monkeypatch):
    async def scene():
        carrier = Carrier(State())
        for place in (2, 0, 3, 1):
            data = {"connection": "a", "place": place, "text": json.dumps(place)}
            await carrier._hear(SimpleNamespace(data=data))
        carrier.close()

    received = []
    monkeypatch.setattr(Session, "receive", lambda _, text: received.append(json.loads(text)))
    asyncio.run(scene())
    assert received == [0, 1, 2, 3]


def test_a_file_that_lacks_a_piece_is_refused_and_not_cut_short():
    inbox = Inbox(lambda size: None)
    inbox.add("a", 0, b"1\n2\n")
    inbox.add("a", 8, b"5\n6\n")
    with pytest.raises(InputError, match="did not arrive whole"), inbox.opened("a"):
        pass
