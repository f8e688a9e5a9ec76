"""Outside programs that tests use. CI must have them; elsewhere their tests are skipped."""

import os
import shutil

import pytest

IN_CI = os.environ.get("CI") == "true"

needs_r = pytest.mark.skipif(not (IN_CI or shutil.which("Rscript")), reason="R is not installed")
