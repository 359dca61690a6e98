# Each cli/test_NAME.sh drives the built program as a user would.
file(GLOB scripts CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/cli/test_*.sh")
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  string(REGEX REPLACE "^test_" "cli." name ${name})
  poolbench_has_test(wanted ${name})
  if(NOT wanted)
    continue()
  endif()
  add_test(NAME ${name} COMMAND bash "${script}" $<TARGET_FILE:poolbench>)
  set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    POOLBENCH_BUILD_TYPE=$<CONFIG> "POOLBENCH_SANITIZE=${POOLBENCH_SANITIZE}"
    "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}")
  poolbench_schedule_test(${name})
endforeach()

# A sanitized poolbench takes from an ordinary build what cannot have a sanitizer: the children that
# run on a game's malloc.
if(POOLBENCH_SANITIZE)
  set(POOLBENCH_PLAIN_BUILD "${PROJECT_SOURCE_DIR}/build" CACHE PATH
    "An ordinary build of the same sources, for the tests of a sanitized one")
  poolbench_guard_threads(poolbench)
  target_sources(poolbench PRIVATE "${CMAKE_CURRENT_LIST_DIR}/sanitized/plain_children.c")
  target_link_options(poolbench PRIVATE LINKER:--wrap=pb_self_path)
  file(CREATE_LINK "${POOLBENCH_PLAIN_BUILD}/poolbench" "${PROJECT_BINARY_DIR}/poolbench-plain" SYMBOLIC)
endif()
