# ptx_add_test(TARGET [NAME name] [LINT_OPTIONS option...]
#              [LIMITS limit...] [STATS_OPTIONS option...])
#
# Adds the test NAME.ptx-lint, which fails if the target's kernels have an error or a finding of
# correctness, or if a source holds no PTX. With LIMITS or STATS_OPTIONS it adds NAME.ptx-limits
# too, which runs `ptx-inspect stats`. docs/install.md has more.

# The files that hold the target's device code.
function(_ptx_files_of target name out)
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "OBJECT_LIBRARY")
    set(${out} "$<TARGET_FILE:${target}>" PARENT_SCOPE)
    return()
  endif()
  foreach(form PTX CUBIN FATBIN)
    get_target_property(is_device_only ${target} CUDA_${form}_COMPILATION)
    if(is_device_only)
      set(${out} "$<TARGET_OBJECTS:${target}>" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  # Named by itself, an object of host code would be an error. In an archive it is passed over.
  add_library(${name}-ptx-objects STATIC $<TARGET_OBJECTS:${target}>)
  set(${out} "$<TARGET_FILE:${name}-ptx-objects>" PARENT_SCOPE)
endfunction()

# ptx-lint looks for its settings above the file that it reads, but a build can be anywhere.
function(_ptx_config_option out)
  set(${out} "" PARENT_SCOPE)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  while(NOT EXISTS "${folder}/.ptx-lint")
    get_filename_component(parent "${folder}" DIRECTORY)
    if(parent STREQUAL folder)
      return()
    endif()
    set(folder "${parent}")
  endwhile()
  set(${out} "--config=${folder}/.ptx-lint" PARENT_SCOPE)
endfunction()

function(ptx_add_test target)
  if(CMAKE_VERSION VERSION_LESS 3.16)
    message(FATAL_ERROR "ptx_add_test() needs CMake 3.16")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 given "" NAME "LINT_OPTIONS;LIMITS;STATS_OPTIONS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ptx_add_test() does not know: ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED given_NAME)
    string(REPLACE "::" "-" given_NAME ${target})
  endif()
  # ctest succeeds when it finds no tests, so a gate that it cannot see would pass.
  if(NOT CMAKE_TESTING_ENABLED)
    message(FATAL_ERROR "call enable_testing() before ptx_add_test()")
  endif()

  _ptx_files_of(${target} ${given_NAME} files)
  _ptx_config_option(config)
  add_test(NAME ${given_NAME}.ptx-lint
    COMMAND ptx::ptx-lint ${config} --deny=correctness ${given_LINT_OPTIONS} "${files}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)

  if(DEFINED given_LIMITS OR DEFINED given_STATS_OPTIONS)
    list(TRANSFORM given_LIMITS PREPEND --limit=)
    add_test(NAME ${given_NAME}.ptx-limits
      COMMAND ptx::ptx-inspect stats ${given_LIMITS} ${given_STATS_OPTIONS} "${files}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)
  endif()
endfunction()
