"""About ten days of two people's study, decided by one seed."""

import tempfile
import traceback
from pathlib import Path
from random import Random

from tests.sync import rates
from tests.sync.people import People
from tests.sync.tools import TOOLS
from tests.sync.world import World

_IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


def play(seed):
    """Returns the world as it was left, with its `counts`, `failures` and `trace()`."""
    with tempfile.TemporaryDirectory(prefix="canvas-daemon-sync-", dir=_IN_MEMORY) as folder:
        world = World(seed, Random(seed), Path(folder))
        try:
            _live(world)
        except Exception:  # One episode's crash must not end a run of thousands.
            world.note(traceback.format_exc(limit=-3))
            world.counts["broken episodes"] += 1
            world.report("broken promise or crash")
        finally:
            world.desktop.stop()
    for act in world.intentions.last_acts():
        world.counts["intended reviews"] += 1
        world.counts["never arrived"] += not act.arrived
    return world


def _live(world):
    tool = TOOLS[world.sync_name](world)
    people = People(world, tool)
    people.draw_the_canvas()
    world.first_pass()
    tool.sync()
    while world.counts["steps"] < rates.STEPS_PER_EPISODE:
        _sitting(world, tool, people)
    tool.offline_until = 0
    _between_sittings(world, tool)
    world.doing = "a last scan"
    world.run_pass(whole=True)
    world.desktop.check_that_no_file_of_the_learners_has_changed()
    world.desktop.check_that_no_card_is_offered_twice_in_a_firing()


def _between_sittings(world, tool):
    world.wait(*rates.draw(world.random, rates.BREAK))
    world.doing = "a pass"
    world.run_pass()
    world.doing = "a sync"
    tool.sync()
    world.read_the_notices()


def _sitting(world, tool, people):
    random = world.random
    _between_sittings(world, tool)
    if tool.is_online and random.random() < rates.GOES_OFFLINE:
        tool.offline_until = world.now + random.randint(*rates.draw(random, rates.OFFLINE_FOR))
        world.note("the phone goes offline")
    people.device = world.phone if random.random() < rates.ON_THE_PHONE else world.desktop
    for _ in range(random.randint(*rates.STEPS_PER_SITTING)):
        world.wait(*rates.PAUSE)
        while True:
            world.doing = rates.draw(random, rates.STEP)
            if getattr(people, world.doing)() is not False:
                break
        world.counts["steps"] += 1
        world.read_the_notices()
    world.doing = "a sync"
    tool.after_a_sitting()
    world.read_the_notices()
