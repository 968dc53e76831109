// Where the kernels run, and in which arithmetic.
#pragma once

namespace fillnet {

enum class Device { automatic, cpu, cuda };

// The operands of matrix products. Sums, master weights and optimiser state are always fp32.
// `automatic` is bf16 where the hardware multiplies it, and fp32 elsewhere.
enum class Precision { automatic, fp32, tf32, bf16 };

struct DeviceOptions {
  Device device = Device::automatic;
  Precision precision = Precision::automatic;
  int threads = 0;  // on the CPU; 0 means every core
};

}  // namespace fillnet
