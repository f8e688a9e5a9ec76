"""Reading the numbers back out of a worked solution, and working them out without the app."""

import itertools
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

import numpy as np


@dataclass
class Node:
    tag: str
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    @property
    def text(self):
        return "".join(each if isinstance(each, str) else each.text for each in self.children)

    @property
    def classes(self):
        return set(self.attributes.get("class", "").split())

    def all(self, path):
        """The descendants that a selector of tags, classes and spaces names."""
        first, _, rest = path.partition(" ")
        tag, *classes = first.split(".")
        found = [x for x in self.walk() if tag in ("", x.tag) and x.classes >= set(classes)]
        return [inner for each in found for inner in each.all(rest)] if rest else found

    def one(self, path):
        [found] = self.all(path)
        return found

    def walk(self):
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.walk()


def parsed(markup):
    stack = [Node("")]

    class Builder(HTMLParser):
        def handle_starttag(self, tag, attributes):
            stack[-1].children.append(node := Node(tag, dict(attributes)))
            if tag not in ("meta", "link"):
                stack.append(node)

        def handle_endtag(self, tag):
            assert stack.pop().tag == tag

        def handle_data(self, data):
            stack[-1].children.append(data)

    Builder().feed(markup)
    [root] = stack
    return root


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def is_written_as(text, number):
    """Whether the text is the number, rounded to four digits or more."""
    half_unit = 10.0 ** (np.floor(np.log10(abs(number) or 1)) - 3) / 2 * bool(number)
    return abs(value(text) - number) <= half_unit * (1 + 1e-6) + 1e-13


def cells(node):
    """By the names of its row and its column, each cell that has a text, over all the blocks."""
    found, names = {}, {}
    for table in node.all("table.entries"):
        head, *rows = table.all("tr")
        for row in rows:
            key, name = re.fullmatch(r"(\[\d+\] )?(.*)", row.one("th").text).groups()
            names[(key or name).strip()] = name
            for column, cell in zip(head.all("th"), row.all("td"), strict=True):
                if cell.text:
                    assert (name, column.text) not in found
                    found[name, column.text] = cell
    return {(row, names.get(column, column)): cell for (row, column), cell in found.items()}


def tables_by_definition(points, children, linkage):
    """At each step, every pair's height on SciPy's scale, from the members and with no updates.

    ward.D has no definition but its update. It is Ward's on the roots of the distances, squared.
    """
    n = len(points)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    members = {row: np.eye(n)[row] for row in range(n)}
    halves = dict(members)

    def between(a, b):
        na, nb = members[a].sum(), members[b].sum()
        cross = distances[np.ix_(members[a] > 0, members[b] > 0)]
        gap = members[a] / na - members[b] / nb
        return {
            "single": cross.min(),
            "complete": cross.max(),
            "average": cross.mean(),
            "weighted": halves[a] @ distances @ halves[b],
            "centroid": np.linalg.norm(gap @ points),
            "median": np.linalg.norm((halves[a] - halves[b]) @ points),
            "ward": np.sqrt(2 * na * nb / (na + nb)) * np.linalg.norm(gap @ points),
            "ward.D": -na * nb / (na + nb) * (gap @ distances @ gap),
        }[linkage]

    for merge, (a, b) in enumerate(children):
        yield {pair: between(*pair) for pair in itertools.combinations(members, 2)}
        members[n + merge] = members.pop(a) + members.pop(b)
        halves[n + merge] = (halves[a] + halves[b]) / 2
