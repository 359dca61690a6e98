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
install(FILES ../README.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
