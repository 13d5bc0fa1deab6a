# The libraries and the programs that the build needs. All LLVM tools come from one installation.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
find_path(CROCBLAS_XXHASH_HEADERS xxhash.h REQUIRED)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
# Debian 13's msgpack-c.pc gives its system folder as the bare word "include", which CMake refuses.
list(REMOVE_ITEM MSGPACK_INCLUDE_DIRS include)
set_target_properties(PkgConfig::MSGPACK PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${MSGPACK_INCLUDE_DIRS}")

set(CROCBLAS_LLVM_DIR "" CACHE PATH "The LLVM to use, as the folder above its bin. By default, the one that serves best")
set(CROCBLAS_LLVM_CONFIG "" CACHE FILEPATH "The LLVM to use, as its llvm-config")
if(CROCBLAS_LLVM_DIR)
  set(CROCBLAS_LLVM_BINDIR "${CROCBLAS_LLVM_DIR}/bin")
elseif(CROCBLAS_LLVM_CONFIG)
  execute_process(COMMAND "${CROCBLAS_LLVM_CONFIG}" --bindir OUTPUT_VARIABLE CROCBLAS_LLVM_BINDIR
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
else()
  string(REGEX MATCHALL "(gfx|sm_)[0-9a-z]+" needs "${GPU_TARGETS};${AMDGPU_TARGETS}")
  if(BUILD_TESTING)
    list(PREPEND needs tests)
  endif()
  set(ROCM_PATH "$ENV{ROCM_PATH}" CACHE PATH "Where ROCm is installed, if not in /opt/rocm")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "ROCM_PATH=${ROCM_PATH}" "${CMAKE_CURRENT_LIST_DIR}/find-llvm" ${needs} simulator
    OUTPUT_VARIABLE CROCBLAS_LLVM_BINDIR OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT CROCBLAS_LLVM_BINDIR)
    message(FATAL_ERROR "crocBLAS needs clang, llvm-mc and ld.lld of LLVM 19 or newer. Install them, or point "
      "CROCBLAS_LLVM_DIR at them.")
  endif()
endif()

# What was found in another LLVM must not be mixed with this one.
if(DEFINED CROCBLAS_LAST_LLVM AND NOT CROCBLAS_LAST_LLVM STREQUAL CROCBLAS_LLVM_BINDIR)
  foreach(found CLANG CLANG_TIDY LLVM_MC LLD LIBLLVM LLVM_HEADERS)
    unset(CROCBLAS_${found} CACHE)
  endforeach()
endif()
set(CROCBLAS_LAST_LLVM "${CROCBLAS_LLVM_BINDIR}" CACHE INTERNAL "")

find_program(CROCBLAS_CLANG clang PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
find_program(CROCBLAS_LLVM_MC llvm-mc PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
find_program(CROCBLAS_LLD ld.lld PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
execute_process(COMMAND "${CROCBLAS_CLANG}" -dumpversion OUTPUT_VARIABLE CROCBLAS_LLVM_VERSION
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(CROCBLAS_LLVM_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "${CROCBLAS_LLVM_BINDIR} holds LLVM ${CROCBLAS_LLVM_VERSION}; crocBLAS needs 19 or newer. "
    "Install one, or point CROCBLAS_LLVM_DIR at it.")
endif()
message(STATUS "LLVM ${CROCBLAS_LLVM_VERSION} in ${CROCBLAS_LLVM_BINDIR}")
cmake_path(GET CROCBLAS_LLVM_BINDIR PARENT_PATH llvm_dir)
set(CROCBLAS_LLVM_INCLUDEDIR "${llvm_dir}/include")

# Optional: without it the catalog holds PTX, which the driver compiles on first use.
find_program(CROCBLAS_PTXAS ptxas PATHS /usr/local/cuda/bin)

# The library needs none of what follows, and ROCm's own LLVM has no shared library.
find_library(CROCBLAS_LIBLLVM LLVM PATHS "${llvm_dir}/lib64" "${llvm_dir}/lib" NO_DEFAULT_PATH)
find_path(CROCBLAS_LLVM_HEADERS llvm-c/Disassembler.h PATHS "${CROCBLAS_LLVM_INCLUDEDIR}" NO_DEFAULT_PATH)
pkg_check_modules(COMPRESSION IMPORTED_TARGET libzstd zlib)
# The generic libblas.so.3 is whichever BLAS the running system has chosen.
find_library(CROCBLAS_REFERENCE_BLAS NAMES cblas blas openblas)
pkg_check_modules(FFI IMPORTED_TARGET libffi)

# Adds a folder to CROCBLAS_OPTIONAL_PARTS if the variables after `needs` are all true.
function(offer_part part needs)
  list(JOIN ARGN ";AND;" condition)
  if(${condition})
    set(CROCBLAS_OPTIONAL_PARTS ${CROCBLAS_OPTIONAL_PARTS} ${part} PARENT_SCOPE)
  elseif(BUILD_TESTING)
    message(FATAL_ERROR "The tests need the ${part}, and so ${needs}.")
  else()
    message(STATUS "Leaving out the ${part}, for want of ${needs}")
  endif()
endfunction()
offer_part(simulator "libLLVM with its headers, and zlib" CROCBLAS_LIBLLVM CROCBLAS_LLVM_HEADERS COMPRESSION_FOUND)
offer_part(clients "a BLAS and libffi" CROCBLAS_REFERENCE_BLAS FFI_FOUND)
