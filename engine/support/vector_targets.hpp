#pragma once

// Include it before hwy/foreach_target.h, which compiles a file once for each instruction set so that one can be picked
// at run time. Wider vectors than 256 bits would mostly carry padding.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
