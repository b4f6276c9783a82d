"""For each rule, a way to break that one promise, and a near miss that keeps it.

Each function takes a fresh project and whether to break the rule, and returns the path that should be blamed.
"""

import hashlib
import importlib
import json
import pkgutil

from project import (
    ANALYSIS,
    FOLDER,
    PLAN,
    reference_hash,
)

FAULTS = {}
RECEIPT = f"{FOLDER}/locks/02-to-be-plan.receipt.json"


def fault(function):
    FAULTS[function.__name__.replace("_", "-")] = function
    return function


def write_receipt(project, indent=None, **changes):
    fields = {
        "artifact": "02-to-be-plan.md",
        "artifact_path": "C:\\src\\02-to-be-plan.md",
        "artifact_hash": reference_hash(project.read(PLAN)),
        "locked_at": "2026-02-03T04:05:06Z",
        "prerequisite_hashes": {"01-as-is.md": reference_hash(project.read(ANALYSIS))},
        "previous_receipt_hash": None,
    } | changes
    own = hashlib.sha256(json.dumps(fields, sort_keys=True, indent=indent).encode()).hexdigest()
    project.write(RECEIPT, json.dumps(fields | {"receipt_hash": own}))


def finished_and_landed(project):
    project.finish()
    project.land()


for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
