"""The background jobs that every pass looks after."""

from canvas_daemon.operations.background.graph_job import GraphJob
from canvas_daemon.operations.background.jobs import Job
from canvas_daemon.operations.intake.marking import GradingJob
from canvas_daemon.operations.offering.firing import FiringJob
from canvas_daemon.operations.offering.planning import TrainingJob
from canvas_daemon.operations.pages.refreshing import PagesJob
from canvas_daemon.operations.personalising.inbox import InboxJob
from canvas_daemon.operations.personalising.optimising import OptimisingJob

_GRAPH_SPACING_SECONDS = 6  # With a worker's start, still well within the promised 15 s.


def all_jobs(*, in_daemon: bool = False) -> list[Job]:
    """The inbox is early, because after a restore it brings back the config that the planner uses.

    The graph is last, so that it starts with all that the others have just recorded.
    """
    jobs = [GradingJob(), InboxJob(), OptimisingJob(), FiringJob(), TrainingJob()]
    return (
        [*jobs, PagesJob(), GraphJob(_GRAPH_SPACING_SECONDS)] if in_daemon else [*jobs, GraphJob()]
    )
