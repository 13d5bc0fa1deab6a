# Checksums start from a key, so that the library refuses the catalog of another release, or of other argument blocks.
file(GLOB blocks CONFIGURE_DEPENDS epilogue.h gemm_args.h group_args.h mapped_args.h tensor_map.h types.h
  "${PROJECT_SOURCE_DIR}/library/kernels/host/*.h"
  "${PROJECT_SOURCE_DIR}/library/kernels/solvers/host/*.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${blocks})
set(key ${PROJECT_VERSION})
foreach(block IN LISTS blocks)
  file(SHA256 "${block}" hash)
  string(SHA256 key ${key}${hash})
endforeach()
string(SUBSTRING ${key} 0 16 key)
add_library(croc_seal STATIC seal.c)
target_include_directories(croc_seal PUBLIC .)
target_include_directories(croc_seal SYSTEM PRIVATE "${CROCBLAS_XXHASH_HEADERS}")
target_compile_definitions(croc_seal PRIVATE CROC_BUILD_KEY=0x${key}U)

add_library(croc_contract STATIC types.c table_format.c)
target_link_libraries(croc_contract PUBLIC croc_seal)
