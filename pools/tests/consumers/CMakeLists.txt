# A game's own build, for each CMake route to gamepool. ROUTE is package, subdirectory or fetch;
# LANGUAGE is C or CXX; FROM is the checkout, or its git URL.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES ${LANGUAGE})

if(ROUTE STREQUAL "package")
  find_package(gamepool 1.0 REQUIRED)
elseif(ROUTE STREQUAL "subdirectory")
  add_subdirectory("${FROM}" gamepool)
else()
  include(FetchContent)
  FetchContent_Declare(gamepool GIT_REPOSITORY "${FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(gamepool)
endif()

add_executable(game $<IF:$<STREQUAL:${LANGUAGE},C>,game.c,game.cpp>)
set_target_properties(game PROPERTIES CXX_STANDARD 17)
target_link_libraries(game PRIVATE gamepool::gamepool)
install(TARGETS game)

# It calls no malloc itself, so a linker that drops unneeded libraries would drop the heap.
add_executable(on_the_heap on_the_heap.c)
set_source_files_properties(on_the_heap.c PROPERTIES LANGUAGE ${LANGUAGE})
target_link_options(on_the_heap PRIVATE LINKER:--as-needed)
target_link_libraries(on_the_heap PRIVATE gamepool::malloc ${CMAKE_DL_LIBS})
# Shipped as the manual says.
set_target_properties(on_the_heap PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS on_the_heap DESTINATION shipped)
install(FILES $<TARGET_FILE:gamepool::malloc_library> DESTINATION shipped)

# The same code as a library of the game's.
add_library(gameplay SHARED $<IF:$<STREQUAL:${LANGUAGE},C>,game.c,game.cpp>)
set_target_properties(gameplay PROPERTIES CXX_STANDARD 17)
target_link_libraries(gameplay PRIVATE gamepool::gamepool)
