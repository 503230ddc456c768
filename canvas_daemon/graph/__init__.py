"""The learner's memory as a Graphiti graph, on the embedded engine or on Neo4j."""

import os

# Graphiti reads both as it is imported, and every import of it comes through this package.
os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
os.environ["PYTHON_DOTENV_DISABLED"] = "true"
