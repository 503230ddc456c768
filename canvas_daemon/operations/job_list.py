"""The background jobs that every pass looks after."""

from canvas_daemon.operations.firing import FiringJob
from canvas_daemon.operations.graph_job import GraphJob
from canvas_daemon.operations.jobs import Job
from canvas_daemon.operations.marking import GradingJob
from canvas_daemon.operations.planning import TrainingJob


def all_jobs() -> list[Job]:
    """The graph is last, so that it starts with all that the others have just recorded."""
    return [GradingJob(), FiringJob(), TrainingJob(), GraphJob()]
