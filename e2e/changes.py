#!/usr/bin/env python3
"""Holds `toolpact diff` to model-labelled grades of the corpus's real edits, changes.json."""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from corpus import CORPUS, SCRATCH, TARGET, run, write

# From the mildest grade to the gravest, with the edits that `identify` names.
EXPECTED = {
    "additive": {
        "add_issue_comment: anyOf dependentSchemas",
        "projects_get: method.enum status_update_id required",
    },
    "behavioural": {
        "add_issue_comment: comment_id reaction required",
        "create_repository: private.default",
        "issue_write: issue_fields.items.delete.enum",
        "issue_write: issue_fields.items.oneOf issue_fields.items.delete",
        "list_projects: after before",
        "projects_get: method.enum view_id",
        "projects_write: field_name iteration_duration iterations method.enum title required",
        "projects_write: issue_number item_owner item_repo pull_request_number required",
        "set_issue_fields: fields.items.confidence.enum",
        "update_issue_assignees: assignees.items.oneOf assignees.items.type",
    },
    "breaking": {
        "add_issue_comment: anyOf dependentSchemas body.minLength comment_id.type",
        "add_reply_to_pull_request_comment: commentId.minimum reaction required",
        "create_issue: assignees labels milestone type",
        "create_pull_request: show_ui",
        "get_issue_comments: page.minimum perPage per_page",
        "issue_write: issue_fields.items.additionalProperties issue_fields.items.value.type",
        "list_dependabot_alerts: after page",
        "list_label: issue_number",
        "list_projects: after before owner_type.enum",
        "projects_write: items method.enum updated_field.oneOf",
        "search_code: q query required",
        "search_users: q query required",
        "update_project_item: fields updated_field required",
    },
}
GRADES = list(EXPECTED)
TOOLPACT = TARGET / "debug" / "toolpact"


def changed(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """The paths of the keywords and properties that differ, descriptions aside."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted({*old, *new} - {"description"}):
            inner = path if key == "properties" else f"{path}.{key}"
            yield from changed(old.get(key), new.get(key), inner)
    elif old != new:
        yield path.removeprefix(".")


def identify(edit: Any) -> str:
    """Names an edit by its tool and what it changes, so that the file's order does not count."""
    paths = changed(edit["before"]["parameters"], edit["after"]["parameters"])
    return f"{edit['name']}: {' '.join(paths)}"


def main() -> None:
    edits = json.loads((CORPUS / "changes.json").read_bytes())
    old, new = SCRATCH / "changes" / "old.yaml", SCRATCH / "changes" / "new.yaml"
    faults = []
    for edit in edits:
        name = identify(edit)
        for path, side in [(old, "before"), (new, "after")]:
            write(path.with_suffix(".json"), json.dumps([edit[side]]))
            write(path, run(TOOLPACT, "import", path.with_suffix(".json"))[0])
        output = run(TOOLPACT, "diff", old, new, "--format=json", "--fail-on=never")[0]
        changes = json.loads(output)["changes"]
        grade = max((change["grade"] for change in changes), key=GRADES.index)
        if name not in EXPECTED[grade]:
            faults.append(f"the edit `{name}` is not listed as {grade}")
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
                faults.append(f"the edit `{name}` has no sound witness for {change}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(edits)} edits graded rightly")


if __name__ == "__main__":
    main()
