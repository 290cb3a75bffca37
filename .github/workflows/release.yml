name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions: {}
defaults:
  run: {shell: bash}
jobs:
  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-latest, target: x86_64-unknown-linux-gnu}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    permissions: {contents: read}
    env:
      # The binary then runs without the Visual C++ redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.13"}
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          # On Linux it builds in a container, so that the binary runs on glibc 2.28 and later.
          manylinux: "2_28"
          args: --release --out dist
      - name: Try the wheel
        run: |
          python -m pip install --no-index dist/*.whl
          version=$(toolpact --version)
          if [ "$version" != "toolpact ${GITHUB_REF_NAME#v}" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the command says $version."
            exit 1
          fi
          toolpact check
          toolpact snapshot
      - name: Pack the wheel's binary
        env:
          NAME: toolpact-${{ github.ref_name }}-${{ matrix.target }}
        run: |
          mkdir assets "$NAME"
          python -m zipfile --extract dist/*.whl wheel
          cp wheel/*.data/scripts/toolpact* LICENSE-APACHE LICENSE-MIT "$NAME"
          chmod +x "$NAME"/toolpact*
          cp dist/*.whl assets
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "assets/$NAME.zip" "$NAME"
          else
            tar -czf "assets/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: assets
          if-no-files-found: error
  # Only this job may write, and it runs none of the repository's code.
  attach:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: {contents: write}
    steps:
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum toolpact-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --draft --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" --clobber toolpact-* SHA256SUMS
