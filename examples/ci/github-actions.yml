# Copy this to .github/workflows/dimcheck.yml, and set the repository variable DIMCHECK_REPOSITORY
# to the OWNER/NAME from which you take dimcheck. It needs neither a GPU nor a CUDA toolkit.
name: dimcheck
on: [push, pull_request]
permissions:
  contents: read

jobs:
  dimcheck:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install LLVM
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git cmake ninja-build \
            clang-22 clang-tidy-22 libclang-22-dev llvm-22-dev zlib1g-dev
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.DIMCHECK_REPOSITORY }}
          path: .dimcheck # A hidden folder, so that it is not checked with your code.
      - name: Build dimcheck
        run: |
          cmake -S .dimcheck -B .dimcheck/build -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 \
            -DCMAKE_C_COMPILER=clang-22 -DDIMCHECK_BUILD_TESTS=OFF -DDIMCHECK_BUILD_RUNTIME=OFF
          cmake --build .dimcheck/build --target dimcheck
      - name: Check launches
        run: .dimcheck/build/bin/dimcheck --format=github .
