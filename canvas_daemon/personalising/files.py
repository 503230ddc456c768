"""Where the imported reviews and the simulator config are kept."""

import math
from contextlib import suppress
from pathlib import Path

import msgspec

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.table import Key, Meta
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from canvas_daemon.vault import layout
from canvas_daemon.vault.reading import MAX_NOTE_BYTES, read_file
from canvas_daemon.vault.scanning import stamp_of
from canvas_daemon.vault.writing import ReviewsFolder
from canvas_daemon.workspace.state_dir import StateDir

CONFIG_FILE = f"{layout.REVIEWS}/simulator-config.json"

SIMULATOR_CONFIG = Key("simulator_config", SimulatorConfig)
_IMPORTS = "imported-reviews.zst"


def imports_file(state: StateDir) -> Path:
    return state.path / _IMPORTS


def imports_stamp(state: StateDir) -> str | None:
    """Changes whenever the imported reviews do. None if there are none."""
    with suppress(OSError):
        return stamp_of(imports_file(state).stat())
    return None


def store_imports(state: StateDir, content: bytes) -> None:
    try:
        state.write(_IMPORTS, content)
    except OSError as error:
        raise ProblemError(
            "{path} cannot be written ({cause}).",
            "Free some disk space or correct its permissions; it is tried again.",
            path=imports_file(state),
            cause=error,
        ) from error


def store_config(meta: Meta, vault: Path, config: SimulatorConfig) -> None:
    meta.set(SIMULATOR_CONFIG, config)
    ReviewsFolder(vault).replace(CONFIG_FILE, config.as_json())


def known_config(meta: Meta, vault: Path) -> SimulatorConfig | None:
    """A restored journal has none, and then the copy in the vault serves."""
    if config := meta.get(SIMULATOR_CONFIG):
        return config
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        saved = read_file(vault, str(vault / CONFIG_FILE), MAX_NOTE_BYTES)
        config = msgspec.json.decode(saved.data, type=SimulatorConfig)
    return config if config and _is_possible(config) else None


def recall_config(meta: Meta, vault: Path) -> None:
    """Before a firing, so that the planner has it again after a restore."""
    if not meta.get(SIMULATOR_CONFIG) and (config := known_config(meta, vault)):
        meta.set(SIMULATOR_CONFIG, config)


def _is_possible(config: SimulatorConfig) -> bool:
    """Anyone can edit the copy in the vault."""
    shares = (
        config.first_rating_prob,
        config.review_rating_prob,
        *config.learning_step_transitions,
        *config.relearning_step_transitions,
    )
    return all(min(row) > 0 for row in config.state_rating_costs) and all(
        min(row) >= 0 and math.isclose(sum(row), 1, abs_tol=0.01) for row in shares
    )
