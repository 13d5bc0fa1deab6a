add_library(croc_device STATIC cuda.c device.c driver.c hip.c queue.c result.c)
target_include_directories(croc_device PUBLIC .)
target_compile_definitions(croc_device PRIVATE CROC_NVIDIA_SUFFIX="${nvidia_suffix}")
target_link_libraries(croc_device PUBLIC croc_contract Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
