file(GLOB table_sources CONFIGURE_DEPENDS table/*.c)
add_library(api_table STATIC ${table_sources})
target_include_directories(api_table PUBLIC table)
target_link_libraries(api_table PUBLIC croc_contract)
file(GLOB apigen_sources CONFIGURE_DEPENDS apigen/*.c)
add_executable(apigen ${apigen_sources})
target_link_libraries(apigen PRIVATE api_table croc_tool)
set(types_header "${PROJECT_SOURCE_DIR}/library/include/rocblas/internal/rocblas-types.h")
target_compile_definitions(apigen PRIVATE CROC_TYPES_HEADER="${types_header}")
set_target_properties(apigen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The build tree's include/ is complete, so that a program outside CMake needs one -I.
set(include_dir "${PROJECT_BINARY_DIR}/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/../include" ../include/*.h ../include/*.hpp)
foreach(header IN LISTS headers)
  configure_file(../include/${header} "${include_dir}/${header}" COPYONLY)
endforeach()
set(prototypes "${include_dir}/rocblas/internal/rocblas-functions.h")
add_custom_command(OUTPUT "${prototypes}" COMMAND apigen header "${prototypes}" DEPENDS apigen VERBATIM)
add_library(rocblas_headers INTERFACE "${prototypes}")
target_include_directories(rocblas_headers INTERFACE "${include_dir}" "${include_dir}/rocblas")

# Programs compile the module themselves, since each Fortran compiler has its own format for the result.
set(fortran_module "${include_dir}/rocblas/rocblas_module.f90")
add_custom_command(OUTPUT "${fortran_module}" COMMAND apigen fortran "${fortran_module}"
  DEPENDS apigen "${types_header}" VERBATIM)
add_custom_target(rocblas_fortran_module ALL DEPENDS "${fortran_module}")

add_custom_command(OUTPUT cores.h COMMAND apigen cores cores.h DEPENDS apigen VERBATIM)
file(GLOB api_sources CONFIGURE_DEPENDS rocblas/*.c)
list(FILTER api_sources EXCLUDE REGEX "/version.c$")
add_library(croc_api OBJECT ${api_sources} cores.h)
target_include_directories(croc_api PUBLIC table "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(croc_api PUBLIC rocblas_headers croc_blas)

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

# One library of the rocBLAS API: the table's rows for `soname`, on the one core. Its own sources see its own
# prototypes in place of the newest, and CROC_SONAME.
function(add_rocblas name soname api_version)
  add_custom_command(OUTPUT functions${soname}.h wrappers${soname}.c exports${soname}.map
    COMMAND apigen header functions${soname}.h ${soname}
    COMMAND apigen wrappers wrappers${soname}.c ${soname}
    COMMAND apigen exports exports${soname}.map ${soname}
    DEPENDS apigen VERBATIM)
  add_library(${name} SHARED functions${soname}.h wrappers${soname}.c rocblas/version.c ${internal_sources})
  # With a frame pointer, the wrappers' pushes add nothing to the unwind tables.
  set_source_files_properties(wrappers${soname}.c PROPERTIES COMPILE_OPTIONS "-Os;-fno-omit-frame-pointer")
  add_dependencies(${name} croc_commit)
  target_include_directories(${name} PRIVATE rocblas "${include_dir}/rocblas/internal")
  target_compile_options(${name} PRIVATE -include "${CMAKE_CURRENT_BINARY_DIR}/functions${soname}.h")
  target_compile_definitions(${name} PRIVATE
    CROC_SONAME=${soname} CROC_VERSION_STRING="${api_version}.crocblas-${PROJECT_VERSION}")
  target_link_libraries(${name} PUBLIC rocblas_headers PRIVATE croc_api)
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports${soname}.map")
  # Loaded modules and the strings of crocblas.h outlive every handle, so the library stays mapped.
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports},-z,nodelete,--hash-style=both"
    "$<$<NOT:$<BOOL:${CROCBLAS_FUZZ}>>:LINKER:--no-undefined>")
  set_target_properties(${name} PROPERTIES OUTPUT_NAME rocblas LINK_DEPENDS "${exports}")
endfunction()

# Only the newest gets the name librocblas.so, which programs link with.
add_rocblas(rocblas 5 ${CROCBLAS_API_VERSION})
set_target_properties(rocblas PROPERTIES SOVERSION 5)
add_library(roc::rocblas ALIAS rocblas)
add_rocblas(rocblas4 4 4.4.1)
set_target_properties(rocblas4 PROPERTIES SUFFIX .so.4)
add_rocblas(rocblas0 0 2.47.0)
set_target_properties(rocblas0 PROPERTIES SUFFIX .so.0)

add_subdirectory(clblast)
add_subdirectory(internal)
add_subdirectory(netlib)
add_subdirectory(magma)
