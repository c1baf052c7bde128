"""Whether this process was started by a model command, to which Strata gives nothing but its worksheet."""

import os
from contextlib import suppress

VARIABLE = "STRATA_MODEL_COMMAND"


def is_under_a_model_command() -> bool:
    """Hosts start their servers with few of their own variables, so every process above this one is asked too."""
    if VARIABLE in os.environ:
        return True
    import psutil

    for process in psutil.Process().parents():
        with suppress(psutil.Error):
            if VARIABLE in process.environ():
                return True
    return False
