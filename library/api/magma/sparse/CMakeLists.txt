# The headers are filled in, and typed/ is compiled, once for each precision.
set(letters s d c z)
set(scalars float double magmaFloatComplex magmaDoubleComplex)
set(reals float double float double)
set(sums CROC_F32 CROC_F64 CROC_C32 CROC_C64)

# A solver's routine, and the magma_solver_type that it stands for.
set(plain_solvers cg=CG cg_res=CG cg_merge=CGMERGE bicgstab=BICGSTAB bicgstab_merge=BICGSTABMERGE idr=IDR idr_merge=IDRMERGE)
set(preconditioned_solvers pcg=PCG pcg_merge=PCGMERGE pbicgstab=PBICGSTAB pbicgstab_merge=PBICGSTABMERGE fgmres=PGMRES
  pidr=PIDR pidr_merge=PIDRMERGE)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/structs.in include/routines.in)
file(READ include/structs.in structs_template)
file(READ include/routines.in routines_template)
set(entries_template "#include \"typed.h\"\n")
foreach(solver IN LISTS plain_solvers preconditioned_solvers)
  string(REGEX MATCH "(.+)=(.+)" unused ${solver})
  set(parameter "")
  set(argument NULL)
  if(solver IN_LIST preconditioned_solvers)
    set(parameter "magma_@p@_preconditioner *precond, ")
    set(argument precond)
  endif()
  string(CONCAT signature "magma_int_t magma_@p@${CMAKE_MATCH_1}(magma_@p@_matrix A, magma_@p@_matrix b, "
    "magma_@p@_matrix *x,\n    magma_@p@_solver_par *solver_par, ${parameter}magma_queue_t queue)")
  string(APPEND routines_template "MAGMA_EXPORT ${signature};\n")
  string(APPEND entries_template
    "\n${signature} {\n    return TYPED(solve)(__func__, Magma_${CMAKE_MATCH_2}, &A, &b, x, solver_par, ${argument}, queue);\n}\n")
endforeach()

add_library(magma_sparse SHARED call.c operands.c)
target_include_directories(magma_sparse PRIVATE ../runtime)
target_link_libraries(magma_sparse PUBLIC magma PRIVATE croc_sparse)
target_link_options(magma_sparse PRIVATE "LINKER:-z,nodelete" "LINKER:--gc-sections"
  "$<$<NOT:$<BOOL:${CROCBLAS_FUZZ}>>:LINKER:--no-undefined>")
foreach(property VERSION SOVERSION)
  get_property(value TARGET magma PROPERTY ${property})
  set_property(TARGET magma_sparse PROPERTY ${property} ${value})
endforeach()

set(structs "")
set(routines "")
foreach(p scalar real sum IN ZIP_LISTS letters scalars reals sums)
  foreach(part structs routines)
    string(CONFIGURE "${${part}_template}" filled @ONLY)
    string(APPEND ${part} "${filled}")
  endforeach()
  file(CONFIGURE OUTPUT entries_${p}.c CONTENT "${entries_template}" @ONLY)
  add_library(magma_sparse_${p} OBJECT typed/matrices.c typed/preconditioners.c typed/solvers.c
    "${CMAKE_CURRENT_BINARY_DIR}/entries_${p}.c")
  target_include_directories(magma_sparse_${p} PRIVATE . typed)
  target_compile_definitions(magma_sparse_${p} PRIVATE LETTER=${p} SCALAR=${scalar} REAL=${real} SUM=${sum})
  target_link_libraries(magma_sparse_${p} PRIVATE magma croc_sparse)
  target_link_libraries(magma_sparse PRIVATE magma_sparse_${p})
endforeach()
foreach(header magmasparse.h magmasparse_types.h)
  configure_file(include/${header}.in "${include_dir}/${header}" @ONLY)
endforeach()
