# poolbench with its man page and shell completion, which the program writes from its own tables.
# The preloaded libraries install themselves in lib/poolbench, where the program looks for them.
include(GNUInstallDirs)
# Keeps finding dependencies that were built against from outside the system's folders.
set_target_properties(poolbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS poolbench RUNTIME DESTINATION bin)

function(install_generated kind file destination)
  add_custom_command(TARGET poolbench POST_BUILD COMMAND poolbench generate ${kind} -o ${file})
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}" DESTINATION "${destination}" ${ARGN})
endfunction()
install_generated(man poolbench.1 "${CMAKE_INSTALL_MANDIR}/man1")
install_generated(bash poolbench.bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
                  RENAME poolbench)
install_generated(zsh poolbench.zsh "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions"
                  RENAME _poolbench)

install(DIRECTORY ../scenarios/examples ../scenarios/loggers
        DESTINATION "${CMAKE_INSTALL_DATADIR}/poolbench")
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)

# poolbench_plugin.h is installed as one file, with the replay's loop inside it.
function(read_with_includes path result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/src/${path}")
  file(READ "${CMAKE_CURRENT_SOURCE_DIR}/src/${path}" text)
  string(REGEX MATCHALL "#include \"adapters/[a-z_/.]+\"" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "#include \"(.*)\"" "\\1" included "${line}")
    get_property(seen GLOBAL PROPERTY "plugin_has_${included}")
    set(inner "")
    if(NOT seen)
      set_property(GLOBAL PROPERTY "plugin_has_${included}" TRUE)
      read_with_includes("${included}" inner)
    endif()
    string(REPLACE "${line}" "${inner}" text "${text}")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()
read_with_includes(adapters/poolbench_plugin.h plugin_header)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/include/poolbench_plugin.h" CONTENT "${plugin_header}")
install(FILES "${PROJECT_BINARY_DIR}/include/poolbench_plugin.h" DESTINATION include)
install(DIRECTORY examples/plugins DESTINATION "${CMAKE_INSTALL_DATADIR}/poolbench")
