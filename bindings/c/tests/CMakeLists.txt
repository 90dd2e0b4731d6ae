# A user's project, which finds an installed Wayfare.
cmake_minimum_required(VERSION 3.21)
project(wayfare_tests LANGUAGES C CXX)
find_package(wayfare 0.1 REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

add_executable(c_tests main.c misuse.c reference.c worlds.c)
target_link_libraries(c_tests wayfare::shared m)

find_package(Threads REQUIRED)
add_executable(cpp_tests main.cpp)
target_link_libraries(cpp_tests wayfare::static Threads::Threads)

add_executable(path ../examples/path.c)
target_link_libraries(path wayfare::static)

add_executable(crowd ../examples/crowd.cpp)
target_link_libraries(crowd wayfare::shared)
