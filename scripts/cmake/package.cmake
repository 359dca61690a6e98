# `make package`: a .deb and a tarball of the installed tree.
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps NO_CACHE)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The poolbench and gamepool authors")
set(CPACK_PACKAGE_FILE_NAME "poolbench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "poolbench measures whether a game should pool its objects, with which pool,
how large and on which malloc. gamepool is the C library of those pools.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are started or preloaded, never linked, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "hyperfine, libjemalloc2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libmimalloc2.0 | libmimalloc3, libtcmalloc-minimal4")
include(CPack)
