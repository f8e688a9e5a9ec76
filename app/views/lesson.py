"""The bar that carries a lesson."""

from ..model.snapshot import Snapshot
from ..study import tour
from ..study.lessons import lessons
from ..text.templating import render


def bar(snapshot: Snapshot) -> str:
    """The current stop of a lesson, above the plots."""
    display = snapshot.display
    if not display.lesson:
        return ""
    lesson, stop = tour.find_stop(display.lesson, display.stop)
    done, reply = tour.outcome(stop, snapshot)
    keys = [each.key for each in lessons().values() if each.is_added == lesson.is_added]
    return render(
        "study/lesson.html",
        lesson=lesson,
        at=display.stop,
        stop=stop,
        script=tour.script(stop),
        given=snapshot.answers.get("answer", ""),
        astray=tour.is_astray(stop, snapshot),
        done=done,
        reply=reply,
        next_lesson=next(iter(keys[keys.index(lesson.key) + 1 :]), None),
    )
