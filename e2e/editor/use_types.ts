import type { Issue, SearchIssuesArgs, SearchIssuesResult } from "./tools";

export function search(args: SearchIssuesArgs): SearchIssuesResult {
  const issue: Issue = { title: "Slow start", state: args.state };
  return [issue];
}

// @ts-expect-error The contract has no such state.
search({ state: "lost" });
