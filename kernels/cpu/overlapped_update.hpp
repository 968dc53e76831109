// The weights' part of a FusedUpdate, for CPUs with AVX-512's dot product of bf16.
//
// The product is bound by arithmetic and Adam by memory. Here they take turns on tiles of 8 x 32,
// and all the while Adam's state is fetched for a later tile, so neither unit waits for the other.
// oneDNN multiplies about as fast, but cannot fetch other memory meanwhile.
#pragma once

#include "kernels/cpu/product.hpp"
#include "kernels/fused_update.hpp"

namespace fillnet::cpu {

bool can_overlap(const FusedUpdate&);

// The block starts at a multiple of 8 rows and of 32 columns.
void update_overlapped(const FusedUpdate&, AdamStep, const Block&);

}  // namespace fillnet::cpu
