/* Between MAGMA's options and LAPACK's letters. */
#include "magma_auxiliary.h"
#include "result.h"

/* LAPACK reads only the first letter. */
static const char *const words[] = {
    [MagmaFalse] = "No",
    [MagmaTrue] = "Yes",
    [MagmaRowMajor] = "Rows",
    [MagmaColMajor] = "Columns",
    [MagmaNoTrans] = "No transpose",
    [MagmaTrans] = "Transpose",
    [MagmaConjTrans] = "Conjugate transpose",
    [MagmaUpper] = "Upper",
    [MagmaLower] = "Lower",
    [MagmaFull] = "General",
    [MagmaNonUnit] = "Non-unit",
    [MagmaUnit] = "Unit",
    [MagmaLeft] = "Left",
    [MagmaRight] = "Right",
    [MagmaBothSides] = "Both",
    [MagmaOneNorm] = "1",
    [MagmaTwoNorm] = "2",
    [MagmaFrobeniusNorm] = "Frobenius",
    [MagmaInfNorm] = "Infinity",
    [MagmaMaxNorm] = "Maximum",
    [MagmaDistUniform] = "Uniform",
    [MagmaDistSymmetric] = "Symmetric",
    [MagmaDistNormal] = "Normal",
    [MagmaHermGeev] = "H",
    [MagmaHermPoev] = "P",
    [MagmaNonsymPosv] = "N",
    [MagmaSymPosv] = "S",
    [MagmaNoPacking] = "N",
    [MagmaPackSubdiag] = "U",
    [MagmaPackSupdiag] = "L",
    [MagmaPackColumn] = "C",
    [MagmaPackRow] = "R",
    [MagmaPackLowerBand] = "B",
    [MagmaPackUpeprBand] = "Q",
    [MagmaPackAll] = "Z",
    [MagmaNoVec] = "None",
    [MagmaVec] = "Vectors",
    [MagmaIVec] = "I",
    [MagmaAllVec] = "All",
    [MagmaSomeVec] = "Some",
    [MagmaOverwriteVec] = "Overwrite",
    [MagmaRangeAll] = "All",
    [MagmaRangeV] = "Values",
    [MagmaRangeI] = "Indices",
    [MagmaQ] = "Q",
    [MagmaP] = "P",
    [MagmaForward] = "Forward",
    [MagmaBackward] = "Backward",
    [MagmaColumnwise] = "Columnwise",
    [MagmaRowwise] = "Rowwise",
};

const char *lapack_const_str(int option) {
    return option >= 0 && option < (int)(sizeof words / sizeof *words) && words[option] ? words[option] : "";
}

/* Not toupper, which depends on the locale. */
static char upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

static int option_of(const char *routine, char letter, int first, int last) {
    for (int option = first; option <= last; option++) {
        if (words[option] && *words[option] == upper(letter)) {
            return option;
        }
    }
    croc_fail(CROC_FAILED, "%s does not know the letter '%c', and takes it for '%c'.", routine, letter ? letter : ' ',
              *words[first]);
    return first;
}

magma_uplo_t magma_uplo_const(char letter) {
    return upper(letter) == 'U' ? MagmaUpper : upper(letter) == 'L' ? MagmaLower : MagmaFull;
}

/* LAPACK has second letters for two of the norms. */
magma_norm_t magma_norm_const(char letter) {
    if (upper(letter) == 'O' || upper(letter) == 'E') {
        return upper(letter) == 'O' ? MagmaOneNorm : MagmaFrobeniusNorm;
    }
    return (magma_norm_t)option_of(__func__, letter, MagmaOneNorm, MagmaMaxNorm);
}

magma_bool_t magma_bool_const(char letter) {
    return (magma_bool_t)option_of(__func__, letter, MagmaFalse, MagmaTrue);
}

magma_order_t magma_order_const(char letter) {
    return (magma_order_t)option_of(__func__, letter, MagmaRowMajor, MagmaColMajor);
}

magma_trans_t magma_trans_const(char letter) {
    return (magma_trans_t)option_of(__func__, letter, MagmaNoTrans, MagmaConjTrans);
}

magma_diag_t magma_diag_const(char letter) {
    return (magma_diag_t)option_of(__func__, letter, MagmaNonUnit, MagmaUnit);
}

magma_side_t magma_side_const(char letter) {
    return (magma_side_t)option_of(__func__, letter, MagmaLeft, MagmaBothSides);
}

magma_dist_t magma_dist_const(char letter) {
    return (magma_dist_t)option_of(__func__, letter, MagmaDistUniform, MagmaDistNormal);
}

magma_sym_t magma_sym_const(char letter) {
    return (magma_sym_t)option_of(__func__, letter, MagmaHermGeev, MagmaSymPosv);
}

magma_pack_t magma_pack_const(char letter) {
    return (magma_pack_t)option_of(__func__, letter, MagmaNoPacking, MagmaPackAll);
}

magma_vec_t magma_vec_const(char letter) {
    return (magma_vec_t)option_of(__func__, letter, MagmaNoVec, MagmaOverwriteVec);
}

magma_range_t magma_range_const(char letter) {
    return (magma_range_t)option_of(__func__, letter, MagmaRangeAll, MagmaRangeI);
}

magma_vect_t magma_vect_const(char letter) {
    return (magma_vect_t)option_of(__func__, letter, MagmaQ, MagmaP);
}

magma_direct_t magma_direct_const(char letter) {
    return (magma_direct_t)option_of(__func__, letter, MagmaForward, MagmaBackward);
}

magma_storev_t magma_storev_const(char letter) {
    return (magma_storev_t)option_of(__func__, letter, MagmaColumnwise, MagmaRowwise);
}
