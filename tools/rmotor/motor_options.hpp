#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "control/motor.hpp"
#include "record/option_table.hpp"

namespace rkit {

/// The options that describe the motors, for a verb's table.
struct MotorOptions {
  explicit MotorOptions(OptionTable& table);

  std::deque<PerJointOption> constants;
  TextOption file;
};

/// The motors' constants, from their options and from --motor. Each is one number, or one per joint.
class MotorConstants {
 public:
  /// Throws Fatal if one is bad, or does not fit the joints.
  MotorConstants(const MotorOptions& options, const JointList& joints);

  /// Whether the user described a motor.
  bool named() const { return named_; }
  /// Makes `motors` hold one for each of `count` joints.
  std::optional<Failure> fill(std::size_t count, std::vector<Motor>& motors) const;

 private:
  void read_file(const std::string& path);

  bool named_;
  std::vector<std::vector<double>> values_;  // For each constant; empty where the default serves.
};

}  // namespace rkit
