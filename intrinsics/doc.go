// Package intrinsics is a pure-Go reference for GPU intrinsics.
//
// The functions compute with integers on bit patterns, so they give the same
// bits on every host. Operands come in the vendors' order. A NaN result is some
// NaN: compare it by class.
//
// Beside each reference stands its op's row, with the PTX lowering and the
// spellings in OpenCL C, CUDA C and HIP that the suites are generated from.
package intrinsics
