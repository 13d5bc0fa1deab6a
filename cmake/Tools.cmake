# The libraries and the programs that the build needs. All LLVM tools come from one installation.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)

find_program(CROCBLAS_LLVM_CONFIG REQUIRED
  NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config)
foreach(query version bindir includedir libdir)
  string(TOUPPER ${query} name)
  execute_process(COMMAND "${CROCBLAS_LLVM_CONFIG}" --${query} OUTPUT_VARIABLE CROCBLAS_LLVM_${name}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(CROCBLAS_LLVM_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "${CROCBLAS_LLVM_CONFIG} is LLVM ${CROCBLAS_LLVM_VERSION}; crocBLAS needs 19 or newer. "
    "Install one, or point CROCBLAS_LLVM_CONFIG at it.")
endif()

find_program(CROCBLAS_CLANG clang PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
find_program(CROCBLAS_LLVM_MC llvm-mc PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
find_program(CROCBLAS_LLD ld.lld PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)

# Optional: without it the catalog holds PTX, which the driver compiles on first use.
find_program(CROCBLAS_PTXAS ptxas PATHS /usr/local/cuda/bin)

# The library needs none of what follows, and ROCm's own LLVM has no shared library.
find_library(CROCBLAS_LIBLLVM LLVM PATHS "${CROCBLAS_LLVM_LIBDIR}" NO_DEFAULT_PATH)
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
offer_part(calibrate "a BLAS and libffi" CROCBLAS_REFERENCE_BLAS FFI_FOUND)
