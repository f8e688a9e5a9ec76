import pytest
from filelock import FileLock

from app.static_site import write_site
from app.static_site.fetching import NotFetched
from app.static_site.programs import MissingProgram

from .programs import IN_CI


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The static site's directory. It is built once for all workers, and no test may change it."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    directory = shared / "web" / "clustering"
    with FileLock(shared / "site.lock"):
        try:
            if not (directory / "index.html").exists():  # that file is written last
                write_site(directory)
        except (MissingProgram, NotFetched) as error:
            (pytest.fail if IN_CI else pytest.skip)(str(error))
    return directory
