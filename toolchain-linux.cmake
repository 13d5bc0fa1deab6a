# crocBLAS builds with the system's C compiler. This file only adds ROCm's folders to the search, so that
# ROCm's own LLVM and rocm-cmake are found where they are installed.
if(DEFINED ENV{ROCM_PATH})
  set(ROCM_PATH "$ENV{ROCM_PATH}" CACHE PATH "Where ROCm is installed")
else()
  set(ROCM_PATH "/opt/rocm" CACHE PATH "Where ROCm is installed")
endif()
list(APPEND CMAKE_PREFIX_PATH "${ROCM_PATH}" "${ROCM_PATH}/llvm")
