#!/usr/bin/env bash
# Runs the GitHub Action's script on a local repository, with a stand-in for `gh`. `toolpact` is on the PATH.
set -euo pipefail
script=$PWD/action/review.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "action: $*" >&2
    cat "$scratch/log" >&2
    exit 1
}

mkdir bin
cat >bin/gh <<'GH'
#!/usr/bin/env bash
last=${*: -1}
case "$*" in
*--paginate*) if [[ -e $SCRATCH/comment.md ]]; then echo 7; fi ;;
*PATCH*comments/7*) cp "${last#body=@}" "$SCRATCH/comment.md" ;;
"pr comment 1 "*) cp "$last" "$SCRATCH/comment.md" && echo created >>"$SCRATCH/created" ;;
*) exit 1 ;;
esac
GH
chmod +x bin/gh
export PATH="$scratch/bin:$PATH" SCRATCH=$scratch GIT_CONFIG_GLOBAL=$scratch/gitconfig
git config --global user.name Editor
git config --global user.email editor@example.com
git config --global advice.detachedHead false

git init --quiet --bare --initial-branch main origin.git
git clone --quiet origin.git editor 2>/dev/null
cd editor
cat >tools.yaml <<'YAML'
tools:
  - name: refund
    description: Pays an order back.
    approval_mode: always_require
YAML
toolpact snapshot --accept >/dev/null
git add . && git commit --quiet --message "Add the contract" && git push --quiet origin main
git switch --quiet --create edit

edit() {
    git pull --quiet --ff-only origin edit 2>/dev/null || true
    sed -i "$1" tools.yaml
    git commit --quiet --all --message "Edit on the website" && git push --quiet origin edit
}

# Gives the script a shallow checkout, as a runner has, and expects this exit status.
review() {
    local status=0
    rm -rf ../runner
    git clone --quiet --depth 1 --branch edit "file://$scratch/origin.git" ../runner
    (
        cd ../runner
        env CONTRACT=tools.yaml COMMIT_SNAPSHOTS=false FAIL_ON=breaking PULL_REQUEST=1 HEAD_REPOSITORY=team/shop \
            GITHUB_REPOSITORY=team/shop GITHUB_BASE_REF=main GITHUB_HEAD_REF=edit GITHUB_STEP_SUMMARY="$scratch/summary.md" \
            "${@:2}" bash "$script"
    ) >"$scratch/log" 2>&1 || status=$?
    [[ $status == "$1" ]] || fail "expected status $1, got $status"
}

edit 's/Pays an order back./"Pays money back. ##[error]Stop."/'
review 1
grep -q "snapshots are out of date" ../comment.md || fail "stale snapshots are not in the report"
! grep -qF '##[error]' ../log || fail "a description became a command"

review 1 COMMIT_SNAPSHOTS=true HEAD_REPOSITORY=stranger/shop
review 0 COMMIT_SNAPSHOTS=true
git pull --quiet --ff-only origin edit
toolpact snapshot >/dev/null || fail "the snapshots were not committed"
review 0

edit '/approval_mode/d'
review 1 COMMIT_SNAPSHOTS=true
grep -q "Weakened safeguards" ../comment.md || fail "the safeguard is not in the report"
review 0 FAIL_ON=never
[[ $(wc -l <../created) == 1 ]] || fail "the report is not one comment"

review 2 FAIL_ON=sometimes
grep -q "could not be compared" ../comment.md || fail "the earlier report is still up after diff failed"

edit 's/name: refund/name: pay_back/'
printf '#!/bin/sh\nexit 1\n' >../origin.git/hooks/pre-receive
chmod +x ../origin.git/hooks/pre-receive
review 1 COMMIT_SNAPSHOTS=true FAIL_ON=never
grep -q 'pay.\?_back' ../comment.md || fail "a refused push kept the report from being posted"
rm ../origin.git/hooks/pre-receive

edit 's/description:/descripton:/'
review 1
grep -q "^::error file=tools.yaml,line=3" ../log || fail "the mistake has no annotation"
grep -q "has errors" ../comment.md || fail "the earlier report is still up"
echo "action: fine"
