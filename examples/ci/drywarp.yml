# Checks a CMake project's kernels with drywarp. Copy this file to .github/workflows/, and replace
# OWNER/drywarp and COMMIT_OR_TAG, in both jobs, with the drywarp that you use.
#
# It expects the project to call find_package(drywarp), to build for a GPU when WITH_GPU is on, and
# to give the tests that need one the label `gpu`.
name: drywarp

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  emulator:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/drywarp
          ref: COMMIT_OR_TAG
          path: .drywarp/source
      - name: Install the libraries
        run: |
          sudo apt-get update
          sudo apt-get install --yes libdw-dev libiberty-dev libjansson-dev liblz4-dev libzstd-dev
      - name: Build drywarp
        run: |
          cmake -S .drywarp/source -B .drywarp/build -DDRYWARP_TESTS=OFF -DDRYWARP_PROGRAMS=OFF
          cmake --build .drywarp/build --parallel "$(nproc)"
      - name: Install drywarp
        run: |
          cmake --install .drywarp/build --prefix "$RUNNER_TEMP/drywarp"
          echo "$RUNNER_TEMP/drywarp/bin" >>"$GITHUB_PATH"
      - name: Build the project
        run: |
          cmake -B build
          cmake --build build --parallel "$(nproc)"
      - name: Check the kernels
        run: |
          drywarp run --sarif drywarp.sarif --replay-dir . \
            ctest --test-dir build --label-exclude gpu --output-on-failure
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('drywarp.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: drywarp.sarif
          category: drywarp
      - name: Keep the failing schedules
        if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: replay-files
          path: drywarp-*.replay
          if-no-files-found: ignore

  # Needs a runner labelled `gpu`, with CMake and the CUDA Toolkit 12.8 or later, and the repository
  # variable HAS_GPU_RUNNER set to true. Pull requests do not start it.
  gpu:
    if: ${{ vars.HAS_GPU_RUNNER == 'true' && github.event_name != 'pull_request' }}
    needs: emulator
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    env:
      CUDAARCHS: 90a
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/drywarp
          ref: COMMIT_OR_TAG
          path: .drywarp/source
      - name: Build drywarp
        run: |
          cmake -S .drywarp/source -B .drywarp/build -DDRYWARP_TESTS=OFF -DDRYWARP_PROGRAMS=OFF \
            -DDRYWARP_HW=ON
          cmake --build .drywarp/build --parallel "$(nproc)"
      - name: Install drywarp
        run: |
          cmake --install .drywarp/build --prefix "$RUNNER_TEMP/drywarp"
          echo "$RUNNER_TEMP/drywarp/bin" >>"$GITHUB_PATH"
      - name: Build the project
        run: |
          cmake -B build -DWITH_GPU=ON
          cmake --build build --parallel "$(nproc)"
      # A live test skips itself where there is no GPU, which must not pass for a success here.
      - name: Look for the GPU
        run: nvidia-smi
      - name: Run the tests on it
        run: ctest --test-dir build --label-regex gpu --no-tests=error --output-on-failure
