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
  cancel-in-progress: true

jobs:
  devices:
    name: ${{ matrix.stage }}, Java ${{ matrix.java }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        stage: [two-devices, long, no-opencl, one-device, two-vendors, awkward, rusticl, amd, intel, windows, spark, packaged]
        java: [17]
        include:
          - { stage: two-devices, java: 25 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "${{ matrix.java }}", cache: maven }
      - uses: mamba-org/setup-micromamba@v2
        if: contains(fromJSON('["two-devices", "two-vendors", "awkward", "windows"]'), matrix.stage)
        with: { init-shell: none }
      - run: .ci/run ${{ matrix.stage }}
        env:
          MANYPLAY_TEST_SLOW: 1

  # The tests have not passed on these systems yet, so a failure does not block a merge.
  other-systems:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    continue-on-error: true
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-14]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - run: scripts\manyplay.cmd rollout connect4 --rollouts 1000
        if: runner.os == 'Windows'
        shell: cmd
      - run: scripts/manyplay rollout connect4 --rollouts 1000
        if: runner.os == 'macOS'
      - run: mvn -B verify

  releases:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - run: .ci/run releases

  tornado:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      SDK: 5.2.0-jdk25
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 25, cache: maven }
      - name: Install the TornadoVM SDK
        env:
          GH_TOKEN: ${{ github.token }}
        working-directory: ${{ runner.temp }}
        run: |
          gh release download "v$SDK" --repo beehive-lab/TornadoVM --pattern '*-opencl-linux-amd64.zip'
          unzip -q tornadovm-*.zip
          test -e "tornadovm-$SDK-opencl/etc/tornado.release"
          echo "TORNADOVM_HOME=$PWD/tornadovm-$SDK-opencl" >> "$GITHUB_ENV"
      - run: .ci/run tornado

  # Set the repository variable TWO_GPU_RUNNER to true once a runner has these labels.
  # Pull requests never reach it, since they would run strangers' code on that machine.
  two-gpus:
    if: vars.TWO_GPU_RUNNER == 'true' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux, two-gpus]
    timeout-minutes: 45
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - run: mvn -B verify
        env:
          MANYPLAY_REQUIRE_DEVICES: 2
      - name: Report the gain over one GPU, from 64 rollouts a batch upward
        run: |
          {
            echo '```'
            scripts/manyplay diagnose connect4 --devices gpu --html diagnosis.html
            echo '```'
          } | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with: { name: two-gpu-diagnosis, path: diagnosis.html }
