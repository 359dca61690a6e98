# Each recipe is a program that checks its own results, and the test recipes.NAME.
file(GLOB recipes CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS recipes)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(recipe_${name} "${source}")
  target_link_libraries(recipe_${name} PRIVATE gamepool::gamepool $<$<NOT:$<BOOL:${MSVC}>>:m>)
  poolbench_warnings(recipe_${name})
  add_test(NAME recipes.${name} COMMAND recipe_${name})
  set_tests_properties(recipes.${name} PROPERTIES TIMEOUT 600 LABELS pools)
endforeach()

add_subdirectory(lua)
add_subdirectory(hot_reload)
