"""Setting and doing an assignment without a browser. The answers come from SciPy."""

import base64
import json
import re

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from app.homework.assignment import assignment_in
from app.homework.problem import problem_for
from app.homework.record import record_text

from .support import act, opened, tab_html, text_of


def set_on(view, **boxes):
    """The text of the file that a teacher saves, from an address or a state."""
    state = opened(view) if isinstance(view, str) else view
    for box, text in ({"title": "Week 1"} | boxes).items():
        act(state, "draft", **{f"set-{box.replace('_', '-')}": "true" if text is True else text})
    return act(state, "save_assignment")["file"]["text"]


def assignment(view, **boxes):
    return assignment_in(json.loads(set_on(view, **boxes)))


def upload(state, action, content, **fields):
    content = content.encode() if isinstance(content, str) else content
    act(state, "chunk", upload="file", offset=0, data=base64.b64encode(content).decode())
    act(state, action, upload="file", **fields)
    return state


def open_file(state, content):
    return upload(state, "open_assignment", content, name="given.json")


def write(state, **boxes):
    for box, text in boxes.items():
        act(state, "write", **{box: text})
    return state


def table_shown(state):
    table = re.search(r"<table.*?</table>", tab_html(state), re.S)[0]
    rows = re.findall(r"<tr>(.*?)</tr>", table, re.S)
    return [[text_of(cell) for cell in re.findall(r"<t[hd].*?</t[hd]>", row)] for row in rows]


def merges(*rows):
    """The boxes for merges given as "A B 2"."""
    return {
        f"{part}{at}": text
        for at, row in enumerate(rows, start=1)
        for part, text in zip(("a", "b", "height"), row.split(), strict=False)
    }


def clusters(groups):
    return {f"cluster{at}": str(group) for at, group in enumerate(groups, start=1)}


def worked(given, name, linkage=None, digits=4):
    """A student's answers on their numbers, as distances, perhaps under the wrong linkage."""
    dataset = problem_for(given, name).clustering.dataset
    data = squareform(dataset.values) if dataset.points is None else np.array(dataset.values)
    tree, labels = hierarchy.linkage(data, linkage or given.recipe.linkage), [*dataset.labels]
    answers = {"name": name}
    for at, (a, b, height, _) in enumerate(tree, start=1):
        labels.append(labels[int(a)])
        answers |= {f"a{at}": labels[int(a)], f"b{at}": labels[int(b)]}
        answers[f"height{at}"] = f"{height:.{digits}g}"
    if given.k:
        answers |= clusters(hierarchy.cut_tree(tree, n_clusters=given.k)[:, 0])
    if given.height:
        answers |= clusters(hierarchy.fcluster(tree, given.height, "distance"))
    if given.join:
        answers["join"] = f"{squareform(hierarchy.cophenet(tree))[given.join]:.{digits}g}"
    return answers


def record(given, answers):
    return record_text(given.document, {"name": "Ada"} | answers).encode()
