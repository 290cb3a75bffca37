#!/usr/bin/env bash
# The GitHub Action's work. action.yml sets the variables that do not start with GITHUB_.
set -euo pipefail

scratch=$(mktemp -d)
status=0
has_errors=false
commits_snapshots=false

# Its findings are annotations, so it runs while the runner still obeys commands.
toolpact check --format github -- "$CONTRACT" || has_errors=true

# From here on, nothing that a contract or a branch's name says can be a command.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"; rm -rf "$scratch"; git worktree prune' EXIT

# The checkout may be a merge with the base, which must not reach the branch.
commit_snapshots() {
    local folder
    folder=$(git rev-parse --show-prefix)
    git fetch --quiet origin "refs/heads/$GITHUB_HEAD_REF"
    git worktree add --quiet --detach "$scratch/branch" FETCH_HEAD
    (
        cd "$scratch/branch/$folder"
        toolpact snapshot --accept -- "$CONTRACT"
        git add --all :/
        if ! git diff --cached --quiet; then
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
                commit --quiet --message "Update the tool snapshots"
            git push --quiet origin "HEAD:refs/heads/$GITHUB_HEAD_REF"
        fi
    )
}

# Each contract has one comment, which is found by its first line.
post() {
    local comments="repos/$GITHUB_REPOSITORY/issues/$PULL_REQUEST/comments" id
    id=$(gh api --paginate "$comments" --jq ".[] | select(.body | startswith(\"$marker\")) | .id" | tail -n 1)
    if [[ $id =~ ^[0-9]+$ ]] &&
        gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$id" --field "body=@$scratch/report.md"; then
        return
    fi
    gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file "$scratch/report.md"
}

if [[ -z ${PULL_REQUEST-} ]]; then
    [[ $has_errors == false ]] || exit 1
    toolpact snapshot -- "$CONTRACT"
    exit
fi

if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --unshallow origin
fi
git fetch --quiet origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF"

marker="<!-- toolpact $(git hash-object --stdin <<<"$CONTRACT") -->"
echo "$marker" >"$scratch/report.md"
# An earlier report must not stay up as if it were current.
if [[ $has_errors == true ]]; then
    echo "**The tool contract has errors.** They are marked in the changed files." >>"$scratch/report.md"
    post || true
    exit 1
fi
toolpact diff --base "origin/$GITHUB_BASE_REF..." --fail-on "$FAIL_ON" --format markdown -- "$CONTRACT" \
    >>"$scratch/report.md" || status=$?
if ((status > 1)); then
    echo "**The contract could not be compared with the base.** The job's log says why." >>"$scratch/report.md"
    post || true
    exit "$status"
fi

# A fork's branch cannot be written to.
if [[ $COMMIT_SNAPSHOTS == true && $HEAD_REPOSITORY == "$GITHUB_REPOSITORY" ]]; then
    commits_snapshots=true
elif ! toolpact snapshot -- "$CONTRACT"; then
    status=1
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    printf '\n**The snapshots are out of date.** Run `toolpact snapshot --accept`, and commit them.\n' >>"$scratch/report.md"
fi

cat "$scratch/report.md" >>"$GITHUB_STEP_SUMMARY"
post || echo "The report could not be posted, as happens for a fork. It is in this job's summary."
# This comes last, since a push that is refused ends the script.
if [[ $commits_snapshots == true ]]; then
    commit_snapshots
fi
exit "$status"
