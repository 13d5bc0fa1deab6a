file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(croc_offload STATIC ${sources})
target_include_directories(croc_offload PUBLIC .)
target_link_libraries(croc_offload PUBLIC croc_blas PRIVATE m ${CMAKE_DL_LIBS})
