"""Generates docs/rules.md and the schema's list of rules from the rules' declarations."""

import json
from pathlib import Path

from recursive_gate.rules import manual
from recursive_gate.rules.catalog import RULES

ROOT = Path(__file__).resolve().parents[1]
SCHEMA = ROOT / "recursive_gate/policy/schema.json"


def main() -> None:
    (ROOT / "docs/rules.md").write_text(manual.document(), encoding="utf-8")
    schema = json.loads(SCHEMA.read_bytes())
    schema["properties"]["rules"]["propertyNames"]["enum"] = list(RULES)
    SCHEMA.write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
