"""A visitor with data and gestures that no other has, who can check every answer."""

from urllib.parse import parse_qs

import numpy as np

from app.data.examples import EXAMPLES
from hclust_core import agglomerate
from hclust_core.linkages import MAIN_LINKAGES

from .visitor import Visitor

N = 150
STEPS = 3


class Student(Visitor):
    def __init__(self, url, seat):
        super().__init__(url)
        self.seed = seat + 1
        self.linkages = [MAIN_LINKAGES[(seat + turn) % len(MAIN_LINKAGES)] for turn in range(2)]
        self.first_step = seat % (N - STEPS)
        self.height = 0.3 + self.seed / 1000

    async def arrive(self):
        await self.visit(
            f"?data=blobs&n={N}&seed={self.seed}&linkage={self.linkages[0]}&step={self.first_step}"
        )

    async def work(self):
        for step in range(STEPS):
            await self.move_cut(step=self.first_step + step + 1)
        await self.move_cut(height=self.height)
        await self.choose(linkage=self.linkages[1])

    def wrong_answers(self):
        """The parts of what was heard that differ from a calculation made here."""
        points = EXAMPLES["blobs"].load(N, self.seed).points
        heights = [agglomerate(points, linkage=each).heights for each in self.linkages]
        steps = [self.first_step, np.count_nonzero(heights[0] <= self.height)]
        trees = [scene["y"][N:] for scene in self._all("scene")]
        is_right = {
            "trees": len(trees) == len(heights) and np.allclose(trees, heights),
            "cuts": [cut["step"] for cut in self._all("cut")] == steps,
            "addresses": all(
                parse_qs(address)["seed"] == [str(self.seed)] for address in self._all("address")
            ),
        }
        return [part for part, right in is_right.items() if not right]

    def _all(self, part):
        return [message[part] for message in self.heard if part in message]
