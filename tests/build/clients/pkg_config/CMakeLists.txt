cmake_minimum_required(VERSION 3.13)
project(client C)

set(CMAKE_SKIP_RPATH ON) # so that the run path is the package's
find_package(PkgConfig REQUIRED)
pkg_check_modules(TIMEBOOK REQUIRED IMPORTED_TARGET ${PACKAGES})

add_executable(job ../job.c)
target_link_options(job PRIVATE LINKER:--as-needed)
if(WITHOUT_MPI)
  target_compile_definitions(job PRIVATE WITHOUT_MPI)
else()
  find_package(MPI REQUIRED COMPONENTS C)
  target_link_libraries(job PRIVATE MPI::MPI_C) # first, where it would hide the wrappers
endif()
target_link_libraries(job PRIVATE PkgConfig::TIMEBOOK)
