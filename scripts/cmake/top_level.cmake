# Build-wide settings, applied only when this project is not part of somebody else's.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The allocator proof asks dladdr who supplies malloc, which needs a position-independent program.
include(CheckPIESupported)
check_pie_supported()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT MSVC)
  # Fused multiply-adds would make traces and checksums depend on compiler and processor.
  add_compile_options(-ffp-contract=off)
endif()
if(POOLBENCH_SANITIZE)
  add_compile_options(-fsanitize=${POOLBENCH_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1 ${POOLBENCH_SANITIZE_OPTIMISATION})
  add_link_options(-fsanitize=${POOLBENCH_SANITIZE})
endif()

if(POOLBENCH_HARNESS OR POOLBENCH_TESTS)
  find_package(PkgConfig REQUIRED)
endif()
if(POOLBENCH_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
endif()
