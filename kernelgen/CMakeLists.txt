add_library(kernelgen_core STATIC backend.c catalog.c corrections.c logic.c publish.c table.c yaml_reader.c)
target_include_directories(kernelgen_core PUBLIC .)
target_link_libraries(kernelgen_core PUBLIC croc_contract croc_tool PRIVATE croc_yaml PkgConfig::MSGPACK)
add_executable(kernelgen main.c)
target_link_libraries(kernelgen PRIVATE kernelgen_core)
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS
  "DEFAULT_LLVM_MC=\"${CROCBLAS_LLVM_MC}\";DEFAULT_LLD=\"${CROCBLAS_LLD}\";DEFAULT_PTXAS=\"$<$<BOOL:${CROCBLAS_PTXAS}>:${CROCBLAS_PTXAS}>\"")
add_subdirectory(gfx)
add_subdirectory(opencl)
add_subdirectory(ptx)
add_subdirectory(stored)

file(MAKE_DIRECTORY "${CROCBLAS_CATALOG_DIR}")
add_custom_target(catalog ALL)
foreach(target IN LISTS CROCBLAS_TARGETS CROCBLAS_OPENCL_TARGETS)
  set(table "${CROCBLAS_CATALOG_DIR}/${target}.dat")
  # Targets with no corrections of their own share those that are named after their logic file.
  cmake_path(GET CROCBLAS_LOGIC_${target} FILENAME family)
  file(GLOB tuned CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/logic/corrections/${target}.yaml")
  if(NOT tuned)
    file(GLOB tuned CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/logic/corrections/${family}")
  endif()
  file(GLOB exact CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/logic/exact/${target}.yaml")
  list(APPEND tuned ${exact})
  list(TRANSFORM tuned REPLACE "^.*/(exact|corrections)/[^/]+$" "--\\1=\\0" OUTPUT_VARIABLE tuned_flags)
  add_custom_command(OUTPUT "${table}"
    COMMAND kernelgen --target ${target} --logic "${CROCBLAS_LOGIC_${target}}" ${tuned_flags}
      --output "${CROCBLAS_CATALOG_DIR}"
    DEPENDS kernelgen "${CROCBLAS_LOGIC_${target}}" ${tuned}
    COMMENT "Generating the GEMM kernels of ${target}" VERBATIM)
  add_custom_target(catalog-${target} DEPENDS "${table}")
  add_dependencies(catalog catalog-${target})
endforeach()
