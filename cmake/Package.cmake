# The deb and rpm packages. rocm-cmake lays them out; package-settings.cmake says what it has no argument for.
set(ROCM_DEP_ROCMCORE OFF CACHE BOOL "Depend on rocm-core, which a machine with an NVIDIA GPU lacks")
include(ROCMCreatePackage)
set(ROCM_USE_DEV_COMPONENT ON)
set(BUILD_SHARED_LIBS ON) # or a newer rocm-cmake takes the library for static, and leaves its package out
set(CPACK_GENERATOR DEB CACHE STRING "What the target `package` makes: DEB, RPM or both")
set(CPACK_PACKAGE_CONTACT "The crocBLAS authors <crocblas@example.org>" CACHE STRING "Who answers for the packages")

# A library's package may hold no headers or kernels, so package-files.cmake moves them into these components.
set(split_components clblast_devel hipblaslt_devel hipblaslt_data magma_devel magma_data)
foreach(component IN LISTS split_components)
  install(DIRECTORY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT ${component} EXCLUDE_FROM_ALL)
endforeach()
set(components data clients netlib clblast hipblaslt magma ${split_components})
foreach(library magma magma_sparse)
  target_link_options(${library} PRIVATE LINKER:--hash-style=both) # rpmlint asks for both tables
endforeach()
if(TARGET gfxsim)
  list(APPEND components simulator)
endif()
set(made "${PROJECT_BINARY_DIR}/package")
# These register the libraries' folder, each in a file of its own, since any may be installed alone.
foreach(package crocblas crocblas-clblast crocblas-hipblaslt crocblas-magma)
  foreach(file deb/postinst deb/postrm rpm/post rpm/postun)
    cmake_path(GET file FILENAME name)
    configure_file(${file}.in "${made}/${package}/${name}" @ONLY)
  endforeach()
endforeach()
foreach(name package-settings.cmake package-files.cmake)
  configure_file(cmake/install/${name}.in "${made}/${name}" @ONLY)
endforeach()
set(CPACK_PROJECT_CONFIG_FILE "${made}/package-settings.cmake")

rocm_create_package(NAME crocblas DESCRIPTION "GPU BLAS that stands in for rocBLAS" MAINTAINER "${CPACK_PACKAGE_CONTACT}"
  COMPONENTS ${components})
