import os

import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.session.installation import find_octave


@pytest.fixture(scope="session")
def needs_octave():
    try:
        find_octave()
    except gmm.GMMError as error:
        (pytest.fail if os.environ.get("GMM_REQUIRE_OCTAVE") else pytest.skip)(str(error))
