set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

add_executable(netlib-timer timer.c)
target_link_libraries(netlib-timer PRIVATE ${CMAKE_DL_LIBS} m)
