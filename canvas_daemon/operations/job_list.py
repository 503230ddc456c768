"""The background jobs that every pass looks after."""

from canvas_daemon.operations.firing import FiringJob
from canvas_daemon.operations.graph_job import GraphJob
from canvas_daemon.operations.inbox import InboxJob
from canvas_daemon.operations.jobs import Job
from canvas_daemon.operations.marking import GradingJob
from canvas_daemon.operations.optimising import OptimisingJob
from canvas_daemon.operations.pages import PagesJob
from canvas_daemon.operations.planning import TrainingJob

_GRAPH_SPACING_SECONDS = 6  # With a worker's start, still well within the promised 15 s.


def all_jobs(*, in_daemon: bool = False) -> list[Job]:
    """The inbox is early, because after a restore it brings back the config that the planner uses.

    The graph is last, so that it starts with all that the others have just recorded.
    """
    jobs = [GradingJob(), InboxJob(), OptimisingJob(), FiringJob(), TrainingJob()]
    return (
        [*jobs, PagesJob(), GraphJob(_GRAPH_SPACING_SECONDS)] if in_daemon else [*jobs, GraphJob()]
    )
