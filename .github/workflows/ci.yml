# drywarp's own CI. The workflow for a project that uses drywarp is examples/ci/drywarp.yml.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  tests:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    steps:
      - name: Install what the actions need
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Build, lint and test
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run

  examples:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - name: Build and run the demo
        run: ./dev demo
      - name: Check the examples
        run: |
          export PATH="$PWD/build/demo/bin:$PATH"
          drywarp run --sarif drywarp.sarif sh -c \
            'hopper_gemm && attention && gemm && cluster_exchange'
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('drywarp.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: drywarp.sarif
          category: drywarp

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Make the packages, and install the .deb
        run: |
          ./dev package
          sudo apt-get install --yes ./build/package/drywarp_*.deb
          drywarp --version
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/package/drywarp-*.tar.gz
            build/package/drywarp_*.deb

  # Needs a runner labelled `gpu`, with a Hopper GPU, CMake and the CUDA Toolkit 12.8 or later, and
  # the repository variable HAS_GPU_RUNNER set to true. Pull requests do not start it.
  gpu:
    if: ${{ vars.HAS_GPU_RUNNER == 'true' && github.event_name != 'pull_request' }}
    needs: examples
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Compare the emulator with the GPU
        run: difftest/run-on-gpu build/recordings
      - name: Keep what the GPU gave
        if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: recordings
          path: build/recordings
