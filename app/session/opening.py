"""The first message, which travels inside the page so that the tree is drawn before it connects."""

from ..model.hiding import as_shown
from ..model.snapshot import Snapshot
from ..text.templating import render
from ..views import controls, lesson, modes, scatter, scene
from ..views.layout import arrangement
from ..views.messages import encoded
from .updates import versions_of_plots


def opening(snapshot: Snapshot) -> str:
    """The plots and the controls. The browser quotes `versions`, so no plot is sent twice."""
    shown = as_shown(snapshot)
    regions = {name: controls.region(shown, name) for name in controls.REGIONS}
    regions |= {"mode": modes.bar(shown), "lesson": lesson.bar(shown)}
    if snapshot.display.tab:
        regions["panel"] = render("tabs/waiting.html")
    return encoded(
        {
            "scene": scene.scene(shown),
            "cut": scene.cut_message(shown),
            "points": scatter.points(shown),
            "regions": regions,
            **arrangement(shown),
            "versions": versions_of_plots(shown),
        }
    )
