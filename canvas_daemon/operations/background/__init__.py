"""Worker processes, the jobs that they do for a pass, and the graph's tasks."""

GRAPH_TASKS = f"{__name__}.graph_tasks"
"""For naming its functions to a worker. Importing it would load Graphiti."""
