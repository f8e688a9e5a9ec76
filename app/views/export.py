"""The Share panel: the link, files to save, and the methods sentence."""

from dataclasses import replace

from .. import exports
from ..model.address import write_address
from ..model.settings import MOST_FOR_A_PAGE
from ..model.snapshot import Snapshot
from ..study.comparing import settings_of
from ..study.solution import MOST_TO_SOLVE
from ..text.templating import render
from . import heat_map


def content(snapshot: Snapshot) -> str:
    """The tab's HTML."""
    clustering = snapshot.clustering
    fragment: str | None = ""
    if own := snapshot.shown_own:
        fragment = own.link and f"#own={own.link}"
    is_whole = not clustering.stands_in
    display = replace(snapshot.display, tab=snapshot.explaining)
    return render(
        "tabs/export.html",
        is_whole=is_whole,
        title=f"{clustering.dataset.title}: {settings_of(clustering)}",
        has_heat_map=heat_map.is_possible(clustering.dataset),
        has_features=bool(clustering.dataset.features),
        host=snapshot.host,
        query=write_address(clustering, display, snapshot.cut, versioned=True),
        fragment=fragment,
        fits_a_page=clustering.tree.n <= MOST_FOR_A_PAGE,
        most_for_a_page=MOST_FOR_A_PAGE,
        can_be_solved=clustering.tree.n <= MOST_TO_SOLVE,
        most_to_solve=MOST_TO_SOLVE,
        methods=is_whole and exports.methods_sentence(clustering, snapshot.cut, snapshot.reading),
        needs_data_file=exports.needs_data_file(clustering),
    )
