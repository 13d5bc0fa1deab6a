/* Between MAGMA's options and LAPACK's letters. */
#include "result.h"
#include "runtime_call.h"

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

int magma_option_of(const char *routine, char letter, int first, int last) {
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
    return (magma_norm_t)magma_option_of(__func__, letter, MagmaOneNorm, MagmaMaxNorm);
}
