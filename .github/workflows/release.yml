# For a tag such as v0.2.0: binaries with the player inside, and the studio as a static site.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: "1.95"
defaults:
  run:
    shell: bash
jobs:
  pages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: npm --prefix web run build
      - uses: actions/upload-artifact@v4
        with:
          name: pages
          path: web/dist

  binaries:
    needs: pages
    strategy:
      matrix:
        include:
          - {runner: ubuntu-22.04, name: linux-x86_64}
          - {runner: macos-latest, name: macos-arm64}
          - {runner: windows-latest, name: windows-x86_64, ending: .exe}
    runs-on: ${{ matrix.runner }}
    env:
      NAME: folkways-${{ matrix.name }}
      COMMAND: target/release/folkways${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: pages
          path: web/dist
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo build --locked --release --features view
      - name: Write the studio, which fails if the player is not inside
        run: |
          mkdir "$NAME" site
          "$COMMAND" studio --out site/index.html
      - name: Pack
        run: |
          cp "$COMMAND" README.md CHANGELOG.md LICENSE-* "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
          cp site/index.html folkways-studio.html
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.name }}
          path: ${{ env.NAME }}.tar.gz
      - if: runner.os == 'Linux'
        uses: actions/upload-artifact@v4
        with:
          name: download-studio
          path: folkways-studio.html
      - if: runner.os == 'Linux'
        uses: actions/upload-pages-artifact@v4
        with:
          path: site

  release:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: download-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md says what is new." folkways-*

  # The repository's Pages must be set to deploy from Actions, and its `github-pages` environment to allow tags.
  site:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
