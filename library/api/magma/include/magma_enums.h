/* The options that MAGMA's routines take, with MAGMA 2.7's values. A name here does not promise that a routine takes
 * it: one that does not says so. */
#ifndef MAGMA_ENUMS_H
#define MAGMA_ENUMS_H

typedef enum { MagmaFalse, MagmaTrue } magma_bool_t;
typedef enum { MagmaRowMajor = 101, MagmaColMajor } magma_order_t;
typedef enum { MagmaNoTrans = 111, MagmaTrans, MagmaConjTrans, Magma_ConjTrans = MagmaConjTrans } magma_trans_t;
typedef enum { MagmaUpper = 121, MagmaLower, MagmaFull, MagmaHessenberg } magma_uplo_t;
typedef magma_uplo_t magma_type_t;
typedef enum { MagmaNonUnit = 131, MagmaUnit } magma_diag_t;
typedef enum { MagmaLeft = 141, MagmaRight, MagmaBothSides } magma_side_t;

typedef enum {
    MagmaOneNorm = 171,
    MagmaRealOneNorm,
    MagmaTwoNorm,
    MagmaFrobeniusNorm,
    MagmaInfNorm,
    MagmaRealInfNorm,
    MagmaMaxNorm,
    MagmaRealMaxNorm
} magma_norm_t;

typedef enum { MagmaDistUniform = 201, MagmaDistSymmetric, MagmaDistNormal } magma_dist_t;
typedef enum { MagmaHermGeev = 241, MagmaHermPoev, MagmaNonsymPosv, MagmaSymPosv } magma_sym_t;

typedef enum {
    MagmaNoPacking = 291,
    MagmaPackSubdiag,
    MagmaPackSupdiag,
    MagmaPackColumn,
    MagmaPackRow,
    MagmaPackLowerBand,
    MagmaPackUpeprBand, /* so spelled in MAGMA */
    MagmaPackAll
} magma_pack_t;

typedef enum {
    MagmaNoVec = 301,
    MagmaVec,
    MagmaIVec,
    MagmaAllVec,
    MagmaSomeVec,
    MagmaOverwriteVec,
    MagmaBacktransVec
} magma_vec_t;

typedef enum { MagmaRangeAll = 311, MagmaRangeV, MagmaRangeI } magma_range_t;
typedef enum { MagmaQ = 322, MagmaP } magma_vect_t;
typedef enum { MagmaForward = 391, MagmaBackward } magma_direct_t;
typedef enum { MagmaColumnwise = 401, MagmaRowwise } magma_storev_t;
typedef enum { MagmaHybrid = 701, MagmaNative } magma_mode_t;

/* The options as strings for LAPACK, which reads only the first letter. */
#define MagmaRowMajorStr "Row"
#define MagmaColMajorStr "Col"
#define MagmaNoTransStr "NoTrans"
#define MagmaTransStr "Trans"
#define MagmaConjTransStr "ConjTrans"
#define Magma_ConjTransStr "ConjTrans"
#define MagmaUpperStr "Upper"
#define MagmaLowerStr "Lower"
#define MagmaFullStr "Full"
#define MagmaNonUnitStr "NonUnit"
#define MagmaUnitStr "Unit"
#define MagmaLeftStr "Left"
#define MagmaRightStr "Right"
#define MagmaBothSidesStr "Both"
#define MagmaOneNormStr "1"
#define MagmaTwoNormStr "2"
#define MagmaFrobeniusNormStr "Fro"
#define MagmaInfNormStr "Inf"
#define MagmaMaxNormStr "Max"
#define MagmaForwardStr "Forward"
#define MagmaBackwardStr "Backward"
#define MagmaColumnwiseStr "Columnwise"
#define MagmaRowwiseStr "Rowwise"
#define MagmaNoVecStr "NoVec"
#define MagmaVecStr "Vec"
#define MagmaIVecStr "IVec"
#define MagmaAllVecStr "All"
#define MagmaSomeVecStr "Some"
#define MagmaOverwriteVecStr "Overwrite"

/* The rest are for magmasparse.h. */
typedef enum {
    Magma_CSR = 611,
    Magma_ELLPACKT,
    Magma_ELL,
    Magma_DENSE,
    Magma_BCSR,
    Magma_CSC,
    Magma_HYB,
    Magma_COO,
    Magma_ELLRT,
    Magma_SPMVFUNCTION,
    Magma_SELLP,
    Magma_ELLD,
    Magma_CSRLIST,
    Magma_CSRD,
    Magma_CSRL = 627,
    Magma_CSRU,
    Magma_CSRCOO,
    Magma_CUCSR,
    Magma_COOLIST,
    Magma_CSR5
} magma_storage_t;

/* Solvers and preconditioners. */
typedef enum {
    Magma_CG = 431,
    Magma_CGMERGE,
    Magma_GMRES,
    Magma_BICGSTAB,
    Magma_BICGSTABMERGE,
    Magma_BICGSTABMERGE2,
    Magma_JACOBI,
    Magma_GS,
    Magma_ITERREF,
    Magma_BCSRLU,
    Magma_PCG,
    Magma_PGMRES,
    Magma_PBICGSTAB,
    Magma_PASTIX,
    Magma_ILU,
    Magma_ICC,
    Magma_PARILU,
    Magma_PARIC,
    Magma_BAITER,
    Magma_LOBPCG,
    Magma_NONE,
    Magma_FUNCTION,
    Magma_IDR,
    Magma_PIDR,
    Magma_CGS,
    Magma_PCGS,
    Magma_CGSMERGE,
    Magma_PCGSMERGE,
    Magma_TFQMR,
    Magma_PTFQMR,
    Magma_TFQMRMERGE,
    Magma_PTFQMRMERGE,
    Magma_QMR,
    Magma_PQMR,
    Magma_QMRMERGE,
    Magma_PQMRMERGE,
    Magma_BOMBARD = 490,
    Magma_BOMBARDMERGE,
    Magma_PCGMERGE,
    Magma_BAITERO,
    Magma_IDRMERGE,
    Magma_PBICGSTABMERGE,
    Magma_PARICT,
    Magma_CUSTOMIC,
    Magma_CUSTOMILU,
    Magma_PIDRMERGE,
    Magma_BICG,
    Magma_BICGMERGE,
    Magma_PBICG,
    Magma_PBICGMERGE,
    Magma_LSQR,
    Magma_PARILUT,
    Magma_ISAI,
    Magma_CUSOLVE,
    Magma_VBJACOBI,
    Magma_PARDISO,
    Magma_SYNCFREESOLVE,
    Magma_ILUT
} magma_solver_type;

typedef enum { Magma_CGSO = 561, Magma_FUSED_CGSO, Magma_MGSO } magma_ortho_t;
typedef enum { Magma_CPU = 571, Magma_DEV } magma_location_t;
typedef enum { Magma_GENERAL = 581, Magma_SYMMETRIC } magma_symmetry_t;
typedef enum { Magma_ORDERED = 591, Magma_DIAGFIRST, Magma_UNITY, Magma_VALUE } magma_diagorder_t;
typedef enum { Magma_DCOMPLEX = 501, Magma_FCOMPLEX, Magma_DOUBLE, Magma_FLOAT } magma_precision;

typedef enum {
    Magma_NOSCALE = 511,
    Magma_UNITROW,
    Magma_UNITDIAG,
    Magma_UNITCOL,
    Magma_UNITROWCOL,
    Magma_UNITDIAGCOL
} magma_scale_t;

typedef enum {
    Magma_SOLVE = 801,
    Magma_SETUPSOLVE,
    Magma_APPLYSOLVE,
    Magma_DESTROYSOLVE,
    Magma_INFOSOLVE,
    Magma_GENERATEPREC,
    Magma_PRECONDLEFT,
    Magma_PRECONDRIGHT,
    Magma_TRANSPOSE,
    Magma_SPMV
} magma_operation_t;

#endif
