# gamepool's headers, CMake package and pkg-config file. None holds an absolute path, so the
# installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gamepool")

set(libraries gamepool)
if(POOLBENCH_SHARED)
  list(APPEND libraries gamepool_shared)
endif()
install(TARGETS ${libraries} EXPORT gamepool INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TARGET gamepool_malloc)
  install(TARGETS gamepool_malloc gamepool_malloc_link EXPORT gamepool)
endif()
install(DIRECTORY include/gamepool TYPE INCLUDE)
install(EXPORT gamepool NAMESPACE gamepool:: FILE gamepool-targets.cmake
        DESTINATION "${package_dir}")
write_basic_package_version_file(gamepool-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/gamepool-config.cmake
              "${CMAKE_CURRENT_BINARY_DIR}/gamepool-config-version.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH up_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" up_to_prefix "${up_to_prefix}")
if(NOT WIN32)
  set(thread_flag -pthread)
endif()
foreach(library IN LISTS libraries)
  if(library STREQUAL gamepool_shared)
    set(shared_flag " -DGP_SHARED")
  endif()
  configure_file(cmake/gamepool.pc.in ${library}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${library}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
if(TARGET gamepool_malloc)
  configure_file(cmake/gamepool_malloc.pc.in gamepool_malloc.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/gamepool_malloc.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
