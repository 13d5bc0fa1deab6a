# The clients use the library's public API alone, and bind the GPU runtime themselves.
add_subdirectory(common)
add_subdirectory(bench)
add_subdirectory(tune)
add_subdirectory(samples)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
add_subdirectory(conformance)
