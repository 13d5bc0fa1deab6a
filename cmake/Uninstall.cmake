# Makes `cmake --install` lose nothing. Install rules run in the order given, so this file comes before any other rule.
configure_file("${CMAKE_CURRENT_LIST_DIR}/install/crocblas-uninstall.in" install/crocblas-uninstall @ONLY)

# CPack, which runs no script file, and DESTDIR stage a tree for a package, whose manager undoes it.
string(CONFIGURE [[
if(CMAKE_SCRIPT_MODE_FILE AND "$ENV{DESTDIR}" STREQUAL "")
  set(options "")
  if(CMAKE_INSTALL_COMPONENT)
    list(APPEND options --component "${CMAKE_INSTALL_COMPONENT}")
  endif()
  if(CMAKE_INSTALL_DO_STRIP)
    list(APPEND options --strip)
  endif()
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  execute_process(COMMAND "@CMAKE_CURRENT_LIST_DIR@/install/make-room" "${CMAKE_COMMAND}" "@PROJECT_BINARY_DIR@" "${prefix}"
    ${options} COMMAND_ERROR_IS_FATAL ANY)
endif()]] make_room @ONLY)
install(CODE "${make_room}" ALL_COMPONENTS)
