import pytest

from tests.daemon.running import save
from tests.desk import Desk
from tests.live import use_real_time


@pytest.fixture
def desk(tmp_path):
    """Six cards that no pass has seen yet, on the real clock."""
    desk = Desk(tmp_path)
    use_real_time(desk)
    save(desk)
    return desk
