#!/usr/bin/env bash
# Reviews changes to a contract with the real cargo-insta, which is on the PATH, as `toolpact` is.
set -euo pipefail
checkout=$PWD
crate=$(mktemp -d)/shop
trap 'rm -rf "$(dirname "$crate")"' EXIT
unset CI INSTA_UPDATE

expect() {
    local status=0
    "${@:2}" >log 2>&1 </dev/null || status=$?
    if [[ $1 == pass && $status != 0 || $1 == fail && $status == 0 ]]; then
        cat log >&2
        echo "insta: expected \`${*:2}\` to $1" >&2
        exit 1
    fi
}

contract() {
    echo "tools:" >tools.yaml
    for name in "${@:2}"; do
        echo "  - {name: $name, description: $1 $name things., declaration_only: true}" >>tools.yaml
    done
}

cargo new --quiet --lib --vcs none "$crate"
cd "$crate"
cp "$checkout/Cargo.lock" .
contract Handles old spare
expect pass toolpact init --path "$checkout"
expect pass cargo insta test

contract "Works on" old spare
expect fail cargo insta test
expect pass test -e snapshots/tools/tool.old.snap.new
expect pass cargo insta reject
expect fail cargo test
expect pass cargo insta review --snapshot snapshots/tools/tool.old.snap
mv log reviewed
expect pass grep -q "Works on old" reviewed
expect pass cargo insta accept
expect pass cargo test

contract "Works on" old new
expect fail cargo insta test
expect pass grep -q spare snapshots/tools/tool.spare.snap
expect pass cargo insta accept
expect pass toolpact snapshot
expect pass cargo insta test --unreferenced reject
expect fail grep -rq spare snapshots
echo "insta: fine"
