# Builds the libraries with Cargo, and installs them with their headers, CMake and pkg-config files.
cmake_minimum_required(VERSION 3.21)
project(wayfare VERSION 0.1.0 LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

find_program(CARGO cargo REQUIRED)
get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
add_custom_target(
  wayfare_cargo ALL
  COMMAND "${CARGO}" build --release --package wayfare-ffi --target-dir "${root}/target"
  WORKING_DIRECTORY "${root}"
  USES_TERMINAL)

# The files that Cargo makes, and what Rust's standard library needs in a static link.
set(static_file libwayfare_ffi.a)
set(shared_dir "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
  set(shared_file wayfare_ffi.dll)
  set(shared_dir "${CMAKE_INSTALL_BINDIR}")
  set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
  if(MSVC)
    set(static_file wayfare_ffi.lib)
    set(import_file wayfare_ffi.dll.lib)
  else()
    set(import_file libwayfare_ffi.dll.a)
  endif()
  install(FILES "${root}/target/release/${import_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
else()
  set(shared_file "libwayfare_ffi${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()

set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/wayfare")
configure_package_config_file(
  cmake/wayfare-config.cmake.in wayfare-config.cmake
  INSTALL_DESTINATION "${cmake_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_dir)
write_basic_package_version_file(wayfare-config-version.cmake COMPATIBILITY SameMinorVersion)

file(RELATIVE_PATH up_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/wayfare.pc.in wayfare.pc @ONLY)

install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(PROGRAMS "${root}/target/release/${shared_file}" DESTINATION "${shared_dir}")
install(FILES "${root}/target/release/${static_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(FILES "${PROJECT_BINARY_DIR}/wayfare.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/wayfare-config.cmake"
              "${PROJECT_BINARY_DIR}/wayfare-config-version.cmake" DESTINATION "${cmake_dir}")
