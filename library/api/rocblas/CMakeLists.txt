add_face_table(rocblas)

# Programs compile the Fortran module themselves, since each compiler has its own format for the result. The C header is
# the one place where the enumerators are written.
file(READ include/rocblas/internal/rocblas-types.h types)
string(REGEX MATCHALL "rocblas_[a-z0-9_]+ = [0-9][0-9a-fx]*" definitions "${types}")
foreach(definition IN LISTS definitions)
  string(REGEX MATCH "(.+) = (.+)" unused "${definition}")
  math(EXPR value ${CMAKE_MATCH_2})
  list(APPEND enumerators "${CMAKE_MATCH_1} ${value}")
endforeach()
list(JOIN enumerators ", " enumerators)
publish_headers(rocblas_headers soname=5 "enumerators=${enumerators}")
target_include_directories(rocblas_headers INTERFACE "${include_dir}/rocblas")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_api OBJECT ${sources})
target_include_directories(croc_api PUBLIC . table)
target_link_libraries(croc_api PUBLIC rocblas_headers api_names croc_blas croc_face_text)

# Git adds a line to HEAD's log whenever the commit changes. An unpacked archive has no commit.
find_package(Git QUIET)
if(GIT_FOUND AND EXISTS "${PROJECT_SOURCE_DIR}/.git")
  execute_process(COMMAND "${GIT_EXECUTABLE}" -C "${PROJECT_SOURCE_DIR}" rev-parse --absolute-git-dir
    OUTPUT_VARIABLE git_dir OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(git_dir AND EXISTS "${git_dir}/logs/HEAD")
  add_custom_command(OUTPUT commit.h
    COMMAND "${GIT_EXECUTABLE}" -C "${PROJECT_SOURCE_DIR}" log -1 --no-show-signature
      "--format=#define CROC_COMMIT \"%H\"" "--output=${CMAKE_CURRENT_BINARY_DIR}/commit.h"
    DEPENDS "${git_dir}/logs/HEAD" VERBATIM)
else()
  file(CONFIGURE OUTPUT commit.h CONTENT "#define CROC_COMMIT \"unknown\"\n")
endif()
add_custom_target(croc_commit DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/commit.h")

file(GLOB internal_sources CONFIGURE_DEPENDS internal/*.c)

# One library of the rocBLAS API: the table's rows for `soname`, on the one core. The sources in internal/ are compiled
# for each, and see its own prototypes in place of the newest, and CROC_SONAME.
function(add_rocblas name soname api_version)
  generate(include/rocblas/internal/rocblas-functions.h.in functions${soname}.h soname=${soname})
  generate(wrappers.c.in wrappers${soname}.c soname=${soname})
  generate(internal/thunks.c.in thunks${soname}.c soname=${soname})
  add_library(${name} SHARED functions${soname}.h wrappers${soname}.c thunks${soname}.c ${internal_sources})
  # With a frame pointer, the wrappers' pushes add nothing to the unwind tables.
  set_source_files_properties(wrappers${soname}.c PROPERTIES COMPILE_OPTIONS "-Os;-fno-omit-frame-pointer")
  set_source_files_properties(thunks${soname}.c PROPERTIES COMPILE_OPTIONS "-Os;-Wno-unused-parameter")
  add_dependencies(${name} croc_commit)
  target_include_directories(${name} PRIVATE internal "${CMAKE_CURRENT_BINARY_DIR}" "${include_dir}/rocblas/internal")
  target_compile_options(${name} PRIVATE -include "${CMAKE_CURRENT_BINARY_DIR}/functions${soname}.h")
  target_compile_definitions(${name} PRIVATE
    CROC_SONAME=${soname} CROC_VERSION_STRING="${api_version}.crocblas-${PROJECT_VERSION}")
  target_link_libraries(${name} PUBLIC rocblas_headers PRIVATE croc_api)
  link_face(${name})
  export_only(${name} "rocblas_by_hand, rocblas" "crocblas_*, rocblas_internal_*, _Z*" soname=${soname})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME rocblas)
endfunction()

# Only the newest gets the name librocblas.so, which programs link with.
add_rocblas(rocblas 5 ${CROCBLAS_API_VERSION})
set_target_properties(rocblas PROPERTIES SOVERSION 5)
add_library(roc::rocblas ALIAS rocblas)
add_rocblas(rocblas4 4 4.4.1)
set_target_properties(rocblas4 PROPERTIES SUFFIX .so.4)
add_rocblas(rocblas0 0 2.47.0)
set_target_properties(rocblas0 PROPERTIES SUFFIX .so.0)
