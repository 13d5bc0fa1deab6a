# What `cmake --install` puts where. Nothing installed names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(templates "${CMAKE_CURRENT_LIST_DIR}/install")
set(made "${PROJECT_BINARY_DIR}/install")
set(CROCBLAS_DOC_DIR "${CMAKE_INSTALL_DATADIR}/doc/crocblas")
file(RELATIVE_PATH lib_to_prefix "/${CMAKE_INSTALL_LIBDIR}" "/")
string(REGEX REPLACE "/$" "" lib_to_prefix "${lib_to_prefix}")

install(TARGETS rocblas LIBRARY COMPONENT runtime NAMELINK_COMPONENT devel)
install(TARGETS rocblas4 rocblas0 LIBRARY COMPONENT runtime)
# Each of the other faces is installed only when its component is asked for. This one lies off every search path too.
install(TARGETS netlib LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/netlib" COMPONENT netlib EXCLUDE_FROM_ALL)
foreach(target IN LISTS CROCBLAS_TARGETS CROCBLAS_OPENCL_TARGETS)
  install(DIRECTORY "${CROCBLAS_CATALOG_DIR}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/rocblas" COMPONENT data
    FILES_MATCHING PATTERN "${target}.dat" PATTERN "${target}-*" PATTERN "${target}-solver_*" EXCLUDE
    PATTERN "${target}-fused_*" EXCLUDE)
endforeach()
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE.md DESTINATION "${CROCBLAS_DOC_DIR}" COMPONENT data OPTIONAL)
# xxHash is compiled into the libraries, and its licence asks that its notice go with them.
file(READ "${CROCBLAS_XXHASH_HEADERS}/xxhash.h" xxhash_notice LIMIT 4096)
string(FIND "${xxhash_notice}" "*/" length)
string(SUBSTRING "${xxhash_notice}" 0 ${length} xxhash_notice)
file(CONFIGURE OUTPUT "${made}/xxhash-license.txt" CONTENT "@xxhash_notice@*/\n" @ONLY)
install(FILES "${made}/xxhash-license.txt" DESTINATION "${CROCBLAS_DOC_DIR}" COMPONENT data)
install(DIRECTORY docs DESTINATION "${CROCBLAS_DOC_DIR}" COMPONENT data)

# Up to ROCm 5.1 the library lay in rocblas/lib, and some systems still search there.
string(FIND "${CMAKE_INSTALL_PREFIX}" rocm place)
string(COMPARE NOTEQUAL ${place} -1 is_rocm_tree)
option(BUILD_FILE_REORG_BACKWARD_COMPATIBILITY "Also link the libraries into <prefix>/rocblas/lib" ${is_rocm_tree})
if(BUILD_FILE_REORG_BACKWARD_COMPATIBILITY)
  file(MAKE_DIRECTORY "${made}")
  install(DIRECTORY DESTINATION rocblas/lib COMPONENT data)
  foreach(name librocblas.so librocblas.so.0 librocblas.so.4 librocblas.so.5)
    set(component runtime)
    set(library "../../${CMAKE_INSTALL_LIBDIR}/${name}")
    if(name STREQUAL librocblas.so)
      set(component devel)
      set(library librocblas.so.5)
    endif()
    file(CREATE_LINK "${library}" "${made}/${name}" SYMBOLIC)
    install(FILES "${made}/${name}" DESTINATION rocblas/lib COMPONENT ${component})
  endforeach()
endif()

install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE COMPONENT devel PATTERN "clblast*" EXCLUDE
  PATTERN hipblaslt EXCLUDE PATTERN "magma*" EXCLUDE)

# The files by which CMake and pkg-config find a library of ROCm's. After the version come install()'s options.
function(install_finders name soname version)
  string(TOUPPER ${name} capitals)
  configure_file("${templates}/roc-config.cmake.in" "${made}/${name}-config.cmake" @ONLY)
  write_basic_package_version_file("${made}/${name}-config-version.cmake" VERSION ${version} COMPATIBILITY AnyNewerVersion)
  install(FILES "${made}/${name}-config.cmake" "${made}/${name}-config-version.cmake"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/${name}" ${ARGN})
  configure_file("${templates}/${name}.pc.in" "${made}/${name}.pc" @ONLY)
  install(FILES "${made}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" ${ARGN})
endfunction()
install_finders(rocblas 5 ${CROCBLAS_API_VERSION} COMPONENT devel)

# These two faces have headers and kernels of their own, which the other components leave out.
function(install_kernels component modules)
  foreach(target IN LISTS CROCBLAS_TARGETS)
    install(DIRECTORY "${CROCBLAS_CATALOG_DIR}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/rocblas"
      COMPONENT ${component} EXCLUDE_FROM_ALL FILES_MATCHING PATTERN "${target}-${modules}_*")
  endforeach()
endfunction()

# The major, minor and last numbers that a header defines.
function(read_version header prefix variable)
  file(STRINGS "${header}" numbers REGEX "^#define ${prefix}_VERSION_[A-Z]+ +[0-9]+$")
  list(TRANSFORM numbers REPLACE ".* " "")
  list(JOIN numbers . version)
  set(${variable} ${version} PARENT_SCOPE)
endfunction()

set(component COMPONENT hipblaslt EXCLUDE_FROM_ALL)
install(TARGETS hipblaslt LIBRARY ${component})
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/hipblaslt" TYPE INCLUDE ${component})
install_kernels(hipblaslt fused)
read_version(library/api/hipblaslt/include/hipblaslt/hipblaslt-version.h HIPBLASLT hipblaslt_version)
install_finders(hipblaslt 1 ${hipblaslt_version} ${component})

set(component COMPONENT magma EXCLUDE_FROM_ALL)
install(TARGETS magma magma_sparse LIBRARY ${component})
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE ${component}
  FILES_MATCHING PATTERN "magma*" PATTERN hipblaslt EXCLUDE PATTERN rocblas EXCLUDE)
install_kernels(magma solver)
read_version(library/api/magma/include/magma_types.h MAGMA magma_version)
configure_file("${templates}/magma.pc.in" "${made}/magma.pc" @ONLY)
install(FILES "${made}/magma.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" ${component})

# A tool's manual page is its --help, so the two cannot part.
function(install_tool tool component summary page)
  if(NOT TARGET ${tool})
    return()
  endif()
  set(manual "${made}/${tool}.1")
  add_custom_command(OUTPUT "${manual}"
    COMMAND "${CMAKE_COMMAND}" -DTOOL=$<TARGET_FILE:${tool}> "-DSUMMARY=${summary}" -DVERSION=${PROJECT_VERSION}
      "-DPAGE=${CROCBLAS_DOC_DIR}/docs/${page}" "-DOUTPUT=${manual}" -P "${templates}/manual-page.cmake"
    DEPENDS ${tool} "${templates}/manual-page.cmake" VERBATIM)
  add_custom_target(manual-${tool} ALL DEPENDS "${manual}")
  install(TARGETS ${tool} COMPONENT ${component})
  install(FILES "${manual}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
endfunction()

install_tool(crocblas-calibrate clients "fit the GEMM selector to a GPU" tuning.md)
install_tool(crocblas-info clients "show the GPUs and kernels that crocBLAS finds, and test them" troubleshooting.md)
install_tool(gfxsim simulator "run HIP programs on simulated AMD GPUs" simulator.md)
install_tool(kernelgen clients "generate the GEMM kernels of a GPU" generator.md)
install_tool(rocblas-bench clients "time and check BLAS routines" bench.md)
install_tool(rocblas-gemm-tune clients "find the fastest GEMM kernels for given problems" tuning.md)
install_tool(rocblas-test clients "test the library on a GPU" testing.md)
foreach(tool crocblas-calibrate crocblas-info rocblas-bench rocblas-gemm-tune rocblas-test)
  if(TARGET ${tool})
    set_target_properties(${tool} PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  endif()
endforeach()
install(DIRECTORY logic DESTINATION "${CMAKE_INSTALL_DATADIR}/crocblas" COMPONENT clients
  PATTERN surveys EXCLUDE PATTERN refit EXCLUDE)
install(FILES clients/bench/blas-calls.yaml clients/bench/gemm-shapes.csv clients/bench/other-gemms.yaml
  clients/bench/untuned-shapes.csv DESTINATION "${CMAKE_INSTALL_DATADIR}/crocblas" COMPONENT clients)
