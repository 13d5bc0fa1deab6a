# For the host: the argument blocks alone.
add_library(croc_portable_args INTERFACE)
target_include_directories(croc_portable_args INTERFACE host)
add_library(croc_solver_args INTERFACE)
target_include_directories(croc_solver_args INTERFACE solvers/host)
add_library(croc_fused_args INTERFACE)
target_include_directories(croc_fused_args INTERFACE fused/host)

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(bundle_dir "${CMAKE_CURRENT_BINARY_DIR}")
file(GLOB portable_modules CONFIGURE_DEPENDS RELATIVE "${here}/modules" modules/*.c)
list(TRANSFORM portable_modules REPLACE "\\.c$" "")
list(REMOVE_ITEM portable_modules extras) # only OpenCL compiles it, from the embedded source

set(flags -x c -std=c11 -ffreestanding -nogpulib -fno-math-errno -O2 -Wall -Wextra -Wshadow -Wconversion
  -nostdinc "-I${here}/freestanding" "-I${here}" "-I${here}/host" "-I${here}/solvers/host" "-I${here}/fused/host"
  "-I${here}/../contract")
if(CROCBLAS_WERROR)
  list(APPEND flags -Werror)
endif()
file(STRINGS host/portable_args.h threads REGEX "CROC_PORTABLE_THREADS = ")
string(REGEX MATCH "[0-9]+" threads "${threads}")
set(amd_flags --target=amdgcn-amd-amdhsa -mcode-object-version=4
  -Xclang -default-function-attr -Xclang amdgpu-flat-work-group-size=${threads},${threads})
set(ptx_flags --target=nvptx64-nvidia-cuda --cuda-feature=+ptx80 -S)
file(MAKE_DIRECTORY "${CROCBLAS_CATALOG_DIR}")

add_library(tool_files STATIC tools/files.c)
target_link_libraries(tool_files PUBLIC croc_seal croc_tool PRIVATE PkgConfig::ZSTD)
target_include_directories(tool_files PUBLIC tools)
foreach(tool bundle pack seal)
  add_executable(${tool} tools/${tool}.c)
  target_link_libraries(${tool} PRIVATE tool_files)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
endforeach()

# Compiles `source` for one target and accumulator type, and appends the result to the list files_<target>.
function(compile_module source target sum)
  cmake_path(GET source STEM module)
  set(name ${target}-${module}-${sum})
  if(target MATCHES "^gfx")
    set(file "${CROCBLAS_CATALOG_DIR}/${name}.co")
  else()
    set(file "${CROCBLAS_CATALOG_DIR}/${name}${nvidia_suffix}")
  endif()
  set(compile "${CROCBLAS_CLANG}" ${flags} -DACC_${sum} "${here}/${source}" -MD -MF ${name}.d -MQ "${file}")
  if(target MATCHES "^gfx")
    set(steps COMMAND ${compile} ${amd_flags} -mcpu=${target} -c -o ${name}.o
      COMMAND "${CROCBLAS_LLD}" -shared ${name}.o -o "${file}")
  else()
    list(APPEND compile ${ptx_flags} -march=${target} -DDEPENDENT_LAUNCH)
    if(CROCBLAS_PTXAS)
      set(steps COMMAND ${compile} -o ${name}.ptx COMMAND "${CROCBLAS_PTXAS}" -arch=${target} ${name}.ptx -o "${file}")
    else()
      set(steps COMMAND ${compile} -o "${file}")
    endif()
  endif()
  add_custom_command(OUTPUT "${file}" ${steps} COMMAND seal "${file}" DEPENDS "${here}/${source}" seal DEPFILE ${name}.d
    COMMENT "Compiling the ${module} ${sum} kernels of ${target}" VERBATIM)
  set(files_${target} ${files_${target}} "${file}" PARENT_SCOPE)
endfunction()

# Compiles `source` for a library to embed, and appends its name and file to the list named by `list`.
function(embed_module source sum list)
  cmake_path(GET source STEM module)
  set(file "${bundle_dir}/${module}-${sum}.ptx")
  add_custom_command(OUTPUT "${file}" COMMAND "${CROCBLAS_CLANG}" ${flags} ${ptx_flags} -march=sm_80 -DACC_${sum}
    "${here}/${source}" -MD -MF "${file}.d" -o "${file}" DEPENDS "${here}/${source}" DEPFILE "${file}.d" VERBATIM)
  set(${list} ${${list}} ${module}-${sum} "${file}" PARENT_SCOPE)
endfunction()

# After the name come pairs of a name and a file.
function(add_bundle name)
  set(files ${ARGN})
  list(FILTER files INCLUDE REGEX "^/")
  add_custom_command(OUTPUT "${bundle_dir}/${name}.zst" COMMAND bundle ${name}.zst ${ARGN} DEPENDS bundle ${files} VERBATIM)
endfunction()

find_program(CROCBLAS_CLANG_TIDY clang-tidy PATHS "${CROCBLAS_LLVM_BINDIR}" NO_DEFAULT_PATH)

list(TRANSFORM portable_modules REPLACE "(.+)" "modules/\\1.c" OUTPUT_VARIABLE sources)
file(GLOB solver_modules CONFIGURE_DEPENDS RELATIVE "${here}" solvers/*.c)
file(GLOB fused_modules CONFIGURE_DEPENDS RELATIVE "${here}" fused/*.c)
foreach(source portable.c grouped.c ${sources} modules/extras.c ${solver_modules} ${fused_modules})
  set(sums f32 f64 c32 c64)
  if(source STREQUAL portable.c OR source STREQUAL grouped.c)
    list(APPEND sums i32)
  endif()
  set(set blas)
  if(source STREQUAL solvers/solver_sparse.c)
    set(set sparse)
  elseif(source IN_LIST solver_modules)
    set(set lapack)
  elseif(source IN_LIST fused_modules)
    set(set fused)
    set(sums f32 f64)
  endif()
  set(checks "")
  foreach(sum IN LISTS sums)
    if(NOT source STREQUAL modules/extras.c)
      foreach(target IN LISTS CROCBLAS_TARGETS)
        compile_module(${source} ${target} ${sum})
      endforeach()
      if(sm_80 IN_LIST CROCBLAS_COMPILABLE)
        embed_module(${source} ${sum} ${set}_ptx)
      endif()
    endif()
    list(APPEND checks
      COMMAND "${CROCBLAS_CLANG_TIDY}" --quiet "${here}/${source}" -- ${flags} ${amd_flags} -mcpu=gfx942 -DACC_${sum})
  endforeach()
  # Device code is not in compile_commands.json.
  if(CROCBLAS_CLANG_TIDY)
    cmake_path(GET source STEM module)
    add_custom_target(tidy-kernels-${module} ${checks} VERBATIM)
  endif()
endforeach()

# Only OpenCL compiles the tiled GEMM, with the macros of a table's row and a first line of its own.
if(CROCBLAS_CLANG_TIDY)
  set(tiled_flags -x cl -cl-std=CL1.2 --target=nvptx64-nvidia-nvcl -nogpulib -Wall -Wextra -Wshadow -Wconversion
    "-I${here}/freestanding" "-I${here}" "-I${here}/host" "-I${here}/../contract" "-DKERNEL=kernel void"
    -DTILE_M=64 -DTILE_N=32 -DTILE_K=16 -DWAVES_M=2 -DWAVES_N=1 -DA_IS_TRANSPOSED=1 -DB_IS_TRANSPOSED=1)
  set(check "${CROCBLAS_CLANG_TIDY}" --quiet --header-filter=tiled_ "${here}/tiled.c" -- ${tiled_flags})
  add_custom_target(tidy-kernels-tiled COMMAND ${check} -DACC_f32 -DIS_HALF=1 -DUSES_MMA=0
    COMMAND ${check} -DACC_c64 -DIS_HALF=0 -DUSES_MMA=1 VERBATIM)
endif()

foreach(target IN LISTS CROCBLAS_TARGETS)
  add_custom_target(portable-${target} DEPENDS ${files_${target}})
  add_dependencies(catalog-${target} portable-${target})
endforeach()

list(TRANSFORM portable_modules REPLACE "(.+)" "{.module = \"\\1\"}" OUTPUT_VARIABLE initializers)
list(JOIN initializers , initializers)
add_library(croc_embedded STATIC embedded/blocks.c embedded/bundle.c)
target_include_directories(croc_embedded PUBLIC embedded)
target_compile_definitions(croc_embedded PRIVATE "CROC_BLAS_MODULES=${initializers}")
target_link_libraries(croc_embedded PRIVATE croc_contract croc_portable_args PkgConfig::ZSTD)

# Makes the target croc_<set>_kernels, which defines croc_<set>_bundles. After the name come its own sources, as globs.
function(add_kernel_set set)
  set(contract "${PROJECT_SOURCE_DIR}/library/contract")
  file(GLOB texts CONFIGURE_DEPENDS *.h freestanding/*.h host/*.h level?/*.h "${contract}/gemm_args.h"
    "${contract}/tiled_layout.h" "${contract}/types.h" ${ARGN})
  foreach(text IN LISTS texts)
    string(REGEX MATCH "(level./)?[^/]+$" name "${text}")
    list(APPEND named_texts ${name} "${text}")
  endforeach()
  add_bundle(${set}-c ${named_texts})
  add_bundle(${set}-ptx ${${set}_ptx})
  configure_file(embedded/bundles.c.in ${set}_bundles.c @ONLY)
  set_source_files_properties("${bundle_dir}/${set}_bundles.c" PROPERTIES COMPILE_OPTIONS -fno-lto
    OBJECT_DEPENDS "${bundle_dir}/${set}-c.zst;${bundle_dir}/${set}-ptx.zst")
  add_library(croc_${set}_kernels STATIC "${bundle_dir}/${set}_bundles.c")
  target_link_libraries(croc_${set}_kernels PUBLIC croc_embedded)
endfunction()
add_kernel_set(blas *.c modules/*.c)
add_kernel_set(fused fused/*.[ch] fused/host/*.h "${PROJECT_SOURCE_DIR}/library/contract/epilogue.h")
add_kernel_set(lapack solvers/*.[ch] solvers/host/*.h)
add_kernel_set(sparse solvers/*.[ch] solvers/host/*.h)
