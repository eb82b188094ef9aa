# A toolchain file: builds for AArch64 with Debian's cross compiler, and runs under qemu-user.
# `./dev test aarch64` unpacks the arm64 libraries into DRYWARP_AARCH64_ROOT.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET default_root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/aarch64-root)
set(DRYWARP_AARCH64_ROOT ${default_root} CACHE PATH "Where the arm64 packages are unpacked")
set(CMAKE_SYSROOT ${DRYWARP_AARCH64_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${DRYWARP_AARCH64_ROOT})
