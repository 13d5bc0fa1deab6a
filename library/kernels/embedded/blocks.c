#include "blocks.h"

#include "extras_args.h"
#include "level1_args.h"
#include "level2_args.h"
#include "level3_args.h"
#include "matrices_args.h"
#include "numerics_args.h"
#include "portable_args.h"

#include <string.h>

/* Each gives the fields of a member that lies `start` bytes into the block. A flag's byte is a little-endian host's. */
#define ADDRESS(start) {CROC_ADDRESS_FIELD, 0, (start), 0}
#define VALUE(start) {CROC_SCALAR_FIELD, 1, (start), (start) + offsetof(croc_value, is_address)}
#define VIEW(start)                                                                                                    \
    ADDRESS(start), {                                                                                                  \
        CROC_OFFSET_FIELD, 1, (start) + offsetof(croc_operand, offset), (start) + offsetof(croc_view, is_array)        \
    }
#define FLAGGED(kind, start, flag) {kind, 1 << (flag) % 8, (start), offsetof(croc_gemm_args, flags) + (flag) / 8}
#define OPERAND(member, flag)                                                                                          \
    ADDRESS(offsetof(croc_gemm_args, member)),                                                                         \
        FLAGGED(CROC_OFFSET_FIELD, offsetof(croc_gemm_args, member) + offsetof(croc_operand, offset), flag)
#define GEMM_FIELDS                                                                                                    \
    OPERAND(a, CROC_GEMM_A_IS_ARRAY), OPERAND(b, CROC_GEMM_B_IS_ARRAY), OPERAND(c, CROC_GEMM_C_IS_ARRAY),              \
        OPERAND(d, CROC_GEMM_D_IS_ARRAY),                                                                              \
        FLAGGED(CROC_SCALAR_FIELD, offsetof(croc_gemm_args, alpha), CROC_GEMM_ALPHA_IS_ADDRESS),                       \
        FLAGGED(CROC_SCALAR_FIELD, offsetof(croc_gemm_args, beta), CROC_GEMM_BETA_IS_ADDRESS)

#define BLOCK(name) "croc_" #name "_args", sizeof(croc_##name##_args)
#define AT(name, member) offsetof(croc_##name##_args, member)
#define MAP_FIELDS VIEW(AT(map, x)), VIEW(AT(map, y)), VALUE(AT(map, alpha)), VALUE(AT(map, beta))

/* A croc_matrix starts with its view. */
static const croc_block blocks[] = {
    {BLOCK(gemm), {GEMM_FIELDS}},
    {BLOCK(portable), {GEMM_FIELDS}},
    {BLOCK(map), {MAP_FIELDS}},
    {BLOCK(rotm), {MAP_FIELDS, VIEW(AT(rotm, parameters))}},
    {BLOCK(reduce),
     {VIEW(AT(reduce, x)), VIEW(AT(reduce, y)), ADDRESS(AT(reduce, partials)), ADDRESS(AT(reduce, results))}},
    {BLOCK(rotation),
     {VIEW(AT(rotation, cells[0])), VIEW(AT(rotation, cells[1])), VIEW(AT(rotation, cells[2])),
      VIEW(AT(rotation, cells[3])), VIEW(AT(rotation, cells[4])), VIEW(AT(rotation, cells[5])),
      VIEW(AT(rotation, cells[6])), VIEW(AT(rotation, cells[7])), VIEW(AT(rotation, cells[8]))}},
    {BLOCK(product),
     {VALUE(AT(product, alpha)), VALUE(AT(product, beta)), VIEW(AT(product, x)), VIEW(AT(product, y)),
      VIEW(AT(product, sides[0])), VIEW(AT(product, sides[1])), ADDRESS(AT(product, workspace))}},
    {BLOCK(update), {VALUE(AT(update, alpha)), VIEW(AT(update, x)), VIEW(AT(update, y)), VIEW(AT(update, a))}},
    {BLOCK(substitution), {VIEW(AT(substitution, x)), VIEW(AT(substitution, a))}},
    {BLOCK(tile_product),
     {VALUE(AT(tile_product, alpha)), VALUE(AT(tile_product, beta)), VIEW(AT(tile_product, a)),
      VIEW(AT(tile_product, b)), VIEW(AT(tile_product, c))}},
    {BLOCK(leaf_solve), {VALUE(AT(leaf_solve, alpha)), VIEW(AT(leaf_solve, a)), VIEW(AT(leaf_solve, b))}},
    {BLOCK(derive_scalars),
     {VALUE(AT(derive_scalars, alpha)), VALUE(AT(derive_scalars, beta)), ADDRESS(AT(derive_scalars, derived))}},
    {BLOCK(convert), {VIEW(AT(convert, from)), VIEW(AT(convert, to))}},
    {BLOCK(real_diagonal),
     {VALUE(AT(real_diagonal, alpha)), VALUE(AT(real_diagonal, beta)), VIEW(AT(real_diagonal, c))}},
    {BLOCK(add), {VALUE(AT(add, alpha)), VALUE(AT(add, beta)), VIEW(AT(add, a)), VIEW(AT(add, b)), VIEW(AT(add, c))}},
    {BLOCK(hadamard), {VIEW(AT(hadamard, a)), VIEW(AT(hadamard, b)), VIEW(AT(hadamard, c))}},
    {BLOCK(tropical),
     {VALUE(AT(tropical, alpha)), VALUE(AT(tropical, beta)), VIEW(AT(tropical, a)), VIEW(AT(tropical, b)),
      VIEW(AT(tropical, c)), VIEW(AT(tropical, d))}},
    {BLOCK(add_products),
     {VIEW(AT(add_products, x)), VIEW(AT(add_products, y)), VIEW(AT(add_products, z)), VALUE(AT(add_products, alpha)),
      VALUE(AT(add_products, beta))}},
    {BLOCK(fold), {VIEW(AT(fold, image)), VIEW(AT(fold, unfolded))}},
    {BLOCK(scan), {ADDRESS(AT(scan, factor)), VIEW(AT(scan, matrix)), ADDRESS(AT(scan, findings))}},
};

const croc_block *croc_block_named(const char *type) {
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        if (strcmp(blocks[i].type, type) == 0) {
            return &blocks[i];
        }
    }
    return NULL;
}
