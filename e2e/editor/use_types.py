"""Reads a result with the classes that were generated from the contract."""

from tool_types import Issue, SearchIssuesResult

found = SearchIssuesResult.model_validate([{"title": "Slow start", "state": "open"}])
assert isinstance(found.root[0], Issue)
