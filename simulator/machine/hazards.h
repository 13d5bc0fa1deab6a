/* Hazards: pairs of instructions that hardware does not interlock. */
#ifndef SIM_HAZARDS_H
#define SIM_HAZARDS_H

#include "wave.h"

/* The instruction that ran `distance` before the one being checked, from 1; NULL past what is remembered. */
const sim_instruction *sim_earlier(const sim_wave *wave, uint32_t distance);

/* Whether `first` writes a register from `from` up to `to` that `second` reads in one of the roles. */
bool sim_feeds(const sim_instruction *first, const sim_instruction *second, uint32_t roles, uint32_t from, uint32_t to);
bool sim_writes(const sim_instruction *instruction, uint32_t from, uint32_t to);
bool sim_reads(const sim_instruction *instruction, uint32_t from, uint32_t to);

void sim_check_rdna_hazards(sim_wave *wave, const sim_instruction *instruction);

#endif
