import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
SHARED = ROOT / "../shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the offline data")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's run cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAVE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("RAVE_MIRROR", raising=False)
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield
