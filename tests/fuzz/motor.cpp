// Any text is either a file of motors with constants in their ranges, or is refused.
#include <cstdint>
#include <cstdlib>

#include "as_text.hpp"
#include "base/log.hpp"
#include "base/process.hpp"
#include "rmotor/motor_options.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  log::set_level(log::Level::quiet);
  const MemoryFile file(as_text(data, size));
  OptionTable table;
  MotorOptions options(table, MotorJob::size);
  options.file.take(fmt::format("/dev/fd/{}", file.descriptor()));
  std::vector<Motor> motors;
  try {
    if (MotorConstants(options, JointList()).fill(2, motors)) return 0;
  } catch (const Fatal&) {
    return 0;
  }
  for (const Motor& motor : motors) {
    if (!(motor.gear > 0 && motor.tau_peak > 0 && motor.efficiency > 0 && motor.efficiency <= 1)) std::abort();
  }
  return 0;
}
