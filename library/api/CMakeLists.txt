# The build tree's include/ is complete, so that a program outside CMake needs one -I.
set(include_dir "${PROJECT_BINARY_DIR}/include")

foreach(folder generator common rocblas hipblaslt clblast netlib magma)
  add_subdirectory(${folder})
endforeach()
