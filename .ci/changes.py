#!/usr/bin/env python3
"""Holds `toolpact diff` to model-labelled grades of the corpus's real edits, changes.json."""

import json
import subprocess
import sys

from corpus import CORPUS, SCRATCH, TARGET, run, write

# By position in the file. Any other edit is behavioural.
BREAKING = {0, 4, 5, 6, 8, 10, 11, 13, 15, 20, 21, 22, 23}
ADDITIVE = {1, 14}
GRADES = ["additive", "behavioural", "breaking"]
TOOLPACT = TARGET / "debug" / "toolpact"


def main() -> None:
    edits = json.loads((CORPUS / "changes.json").read_bytes())
    old, new = SCRATCH / "changes" / "old.yaml", SCRATCH / "changes" / "new.yaml"
    faults = []
    for index, edit in enumerate(edits):
        for path, side in [(old, "before"), (new, "after")]:
            write(path.with_suffix(".json"), json.dumps([edit[side]]))
            write(path, run(TOOLPACT, "import", path.with_suffix(".json"))[0])
        output = run(TOOLPACT, "diff", old, new, "--format=json", "--fail-on=never")[0]
        changes = json.loads(output)["changes"]
        grade = max((change["grade"] for change in changes), key=GRADES.index)
        wanted = GRADES[2 if index in BREAKING else 0 if index in ADDITIVE else 1]
        if grade != wanted:
            faults.append(f"edit {index} is {wanted}, and was graded {grade}")
        for change in (one for one in changes if one["grade"] == "breaking"):
            statuses = [
                subprocess.run(
                    [TOOLPACT, "validate", path, "--calls", "-"],
                    input=json.dumps(change["witness"]).encode(),
                    capture_output=True,
                    check=False,
                ).returncode
                for path in (old, new)
            ]
            if statuses != [0, 1]:
                faults.append(f"edit {index} has no sound witness for {change}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(edits)} edits graded rightly")


if __name__ == "__main__":
    main()
