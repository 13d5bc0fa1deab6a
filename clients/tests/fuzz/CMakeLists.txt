# Each reader of files has a target for libFuzzer. Without CROCBLAS_FUZZ, a seeded mutator drives it as a test.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(seeds "${CMAKE_CURRENT_SOURCE_DIR}/seeds")
add_library(fuzz_support STATIC target.c)
add_library(fuzz_mutator STATIC mutator.c)
target_link_libraries(fuzz_mutator PRIVATE clients_common)

function(add_reader name source seed)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE fuzz_support ${ARGN})
  if(CROCBLAS_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/corpus/${name}")
    add_custom_command(TARGET fuzz-${name} POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy ${seed} corpus/${name} VERBATIM)
  else()
    target_link_libraries(fuzz-${name} PRIVATE fuzz_mutator)
    add_test(NAME mutated-${name} COMMAND fuzz-${name} ${seed})
  endif()
endfunction()

string(REPEAT "3," 4191 shared_weights)
string(REPEAT "-2," 296 own_weights)
set(corrections "${CMAKE_CURRENT_BINARY_DIR}/corrections.yaml")
configure_file(seeds/corrections.yaml.in "${corrections}")
add_custom_command(OUTPUT gfx942.dat DEPENDS kernelgen seeds/gfx.yaml seeds/exact.yaml "${corrections}" VERBATIM
  COMMAND kernelgen --target gfx942 --logic "${seeds}/gfx.yaml" --exact "${seeds}/exact.yaml" --corrections "${corrections}"
    --output .)
add_custom_command(OUTPUT opencl.dat DEPENDS kernelgen seeds/opencl.yaml VERBATIM
  COMMAND kernelgen --target opencl --logic "${seeds}/opencl.yaml" --output .)
add_reader(table "table.c;gfx942.dat;opencl.dat"
  "${CMAKE_CURRENT_BINARY_DIR}/gfx942.dat;${CMAKE_CURRENT_BINARY_DIR}/opencl.dat" croc_gemm)
add_reader(logic logic.c "${seeds}/gfx.yaml;${seeds}/ptx.yaml;${seeds}/opencl.yaml;${seeds}/exact.yaml;${corrections}" kernelgen_core)
target_compile_definitions(fuzz-logic PRIVATE "SEEDS=\"${seeds}\"")
add_reader(stored stored.c "${seeds}/exact.yaml;${corrections}" stored_rows tool_files)
target_include_directories(fuzz-stored PRIVATE "${PROJECT_SOURCE_DIR}/library/kernels/tools")
add_reader(overrides overrides.c "${seeds}/overrides.csv" croc_gemm)
add_reader(survey survey.c "${seeds}/survey.csv" calibrator)
add_dependencies(fuzz-survey fuzz-table)
target_compile_definitions(fuzz-survey PRIVATE "TABLE=\"${CMAKE_CURRENT_BINARY_DIR}/gfx942.dat\"")
add_reader(market market.c "${seeds}/general.mtx;${seeds}/hermitian.mtx;${seeds}/pattern.mtx;${seeds}/array.mtx" croc_sparse)
add_reader(shapes bench.c "${PROJECT_SOURCE_DIR}/clients/bench/gemm-shapes.csv;${seeds}/groups.csv" clients_bench)
add_reader(yaml bench.c
  "${PROJECT_SOURCE_DIR}/clients/bench/blas-calls.yaml;${seeds}/profile.yaml;${seeds}/tests.yaml;${seeds}/bench.log"
  clients_bench)
foreach(name shapes yaml)
  target_compile_definitions(fuzz-${name} PRIVATE FILE_OPTION=${name})
  target_link_options(fuzz-${name} PRIVATE "LINKER:--wrap=exit,--wrap=fopen,--wrap=fclose")
endforeach()

add_executable(spellings-test spellings_test.c spelling.c)
target_link_libraries(spellings-test PRIVATE fuzz_support clients_bench croc_text kernelgen_core)
add_test(NAME spellings COMMAND spellings-test)
