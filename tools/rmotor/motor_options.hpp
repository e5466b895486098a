#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "control/motor.hpp"
#include "record/option_table.hpp"

namespace rkit {

/// What a verb does with the motors.
enum class MotorJob : std::uint8_t { drive, size };

/// The options that describe the motors, for a verb's table.
struct MotorOptions {
  MotorOptions(OptionTable& table, MotorJob its_job);

  MotorJob job;
  std::deque<PerJointOption> constants;
  TextOption file;
};

/// The motors' constants, from their options and from --motor. Each is one number, or one per joint.
class MotorConstants {
 public:
  /// Throws Fatal if one is bad, or does not fit the joints. Warns of those that are ignored or only assumed.
  MotorConstants(const MotorOptions& options, const JointList& joints);

  /// Whether the motors go by electrical figures, their own or Rex's, and not by a data sheet alone.
  bool electrical() const { return electrical_; }
  bool has_rotor_inertia() const;
  /// Makes `motors` hold one for each of `count` joints.
  std::optional<Failure> fill(std::size_t count, std::vector<Motor>& motors) const;

 private:
  using Member = double Motor::*;

  void read_file(const std::string& path);
  const std::vector<double>& values_of(Member member) const;
  bool given(Member member) const { return !values_of(member).empty(); }
  bool any_given(std::initializer_list<Member> members) const;
  bool has_data_sheet() const;
  bool has_own_kt() const;
  bool goes_by_electrical_figures(const MotorOptions& options) const;
  void warn_of_ignored(const MotorOptions& options) const;
  void warn_of_assumed(MotorJob job) const;

  std::vector<std::vector<double>> values_;  // For each constant; empty where the default serves.
  bool electrical_ = false;
};

}  // namespace rkit
