#include "api_table.h"

#include <string.h>

static const struct {
    const char *family;
    unsigned habits;
} families[] = {
    {"?axpy%", CROC_STRIDES_SCALARS},
    {"axpy%_ex", CROC_STRIDES_SCALARS | CROC_LOGS_HOST_MODE},
    {"?scal%", CROC_STRIDES_SCALARS | CROC_LOGS_EACH_TYPE},
    {"scal%_ex", CROC_STRIDES_SCALARS | CROC_LOGS_HOST_MODE},
    {"?copy%", CROC_OVERWRITES_Y},
    {"?rot%", CROC_ROTATES | CROC_LOGS_EACH_TYPE},
    {"rot%_ex", CROC_ROTATES},
    {"?rotg%", CROC_TAKES_NUMBERS | CROC_LOGS_EACH_TYPE},
    {"?rotmg%", CROC_TAKES_NUMBERS},

    {"?gemv%", CROC_STRIDES_SCALARS},
    {"?symv%", CROC_STRIDES_SCALARS},
    {"?hemv%", CROC_STRIDES_SCALARS},
    {"?sbmv%", CROC_STRIDES_SCALARS},
    {"?spmv%", CROC_STRIDES_SCALARS},
    {"?ger%", CROC_STRIDES_SCALARS},
    {"?geru%", CROC_STRIDES_SCALARS},
    {"?gerc%", CROC_STRIDES_SCALARS},
    {"?syr%", CROC_STRIDES_SCALARS},
    {"?syr2%", CROC_LOGS_LDA_FIRST},
    {"?trmv%", CROC_LOGGED_M},
    {"?tbmv%", CROC_LOGGED_M},
    {"?tpmv%", CROC_LOGGED_M},
    {"?trsv%", CROC_LOGGED_M | CROC_LOGS_HOST_MODE},
    {"?tbsv%", CROC_LOGS_HOST_MODE},
    {"?tpsv%", CROC_LOGS_HOST_MODE},

    {"?gemm%", CROC_PROFILES_SCALARS},
    {"?gemmt%", CROC_PROFILES_SCALARS},
    {"gemm%_ex", CROC_PROFILES_SCALARS},
    {"gemm%_ex3", CROC_PROFILES_SCALARS},
    {"geam_ex", CROC_PROFILES_SCALARS},
    {"gemm%_ex_get_solutions", CROC_ONLY_ASKS},
    {"gemm%_ex_get_solutions_by_type", CROC_ONLY_ASKS},
    {"?gemm_kernel_name", CROC_ONLY_ASKS},
};

unsigned api_habits_of(const api_family *family) {
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (strcmp(family->name, families[i].family) == 0) {
            return families[i].habits;
        }
    }
    return 0;
}
