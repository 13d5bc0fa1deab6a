add_executable(crocblas-info main.c self_test.c)
target_link_libraries(crocblas-info PRIVATE clients_bench ${CMAKE_DL_LIBS})
