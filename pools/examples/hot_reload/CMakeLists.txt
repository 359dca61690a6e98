if(NOT UNIX OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

function(as_games_build target)
  target_link_libraries(${target} PRIVATE gamepool::gamepool ${CMAKE_DL_LIBS})
  # gcc's unique symbols, which the standard library's headers make, keep a library loaded.
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti
    $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  poolbench_warnings(${target})
endfunction()

foreach(version 1 2)
  add_library(recipe_gameplay_${version} MODULE gameplay.cpp)
  target_compile_definitions(recipe_gameplay_${version} PRIVATE VERSION=${version})
  as_games_build(recipe_gameplay_${version})
endforeach()
add_executable(recipe_hot_reload engine.cpp)
as_games_build(recipe_hot_reload)
add_test(NAME recipes.hot_reload COMMAND recipe_hot_reload
  $<TARGET_FILE:recipe_gameplay_1> $<TARGET_FILE:recipe_gameplay_2>)
set_tests_properties(recipes.hot_reload PROPERTIES TIMEOUT 600 LABELS pools)
