#include "motor_options.hpp"

#include <array>

#include "base/strings.hpp"
#include "formats/json_file.hpp"

namespace rkit {
namespace {

struct Constant {
  std::string_view name, unit, meaning;
  double Motor::*member;
  Range range;
};

constexpr Constant kVoltage{"voltage", "V", "of the supply", &Motor::voltage, Range::positive};
constexpr Constant kResistance{"resistance", "", "of the winding, in ohms", &Motor::resistance, Range::positive};
constexpr Constant kKt{"kt", "", "N·m/A, for the back-EMF and tau_observed", &Motor::kt, Range::not_negative};
constexpr Constant kViscous{"viscous", "", "a loss, added to kt in the back-EMF", &Motor::viscous, Range::not_negative};
constexpr Constant kStrength{"strength", "", "scales the torque table, which rises from 0.1 N·m/A to 3.5 N·m at 60 A",
                             &Motor::strength, Range::not_negative};
constexpr Constant kGear{"gear", "", "the motor's turns for each of the joint's", &Motor::gear, Range::positive};
constexpr Constant kEfficiency{"efficiency", "", "of the gear, up to 1", &Motor::efficiency, Range::positive};

constexpr std::array kConstants{kVoltage, kResistance, kKt, kViscous, kStrength, kGear, kEfficiency};

std::deque<PerJointOption> constant_options(OptionTable& table) {
  std::deque<PerJointOption> options;
  for (const Constant& constant : kConstants) {
    const std::string help = fmt::format("{} (default {})", constant.meaning, Motor().*constant.member);
    options.emplace_back(table, About{std::string(constant.name), help}, constant.unit, constant.range);
  }
  return options;
}

}  // namespace

MotorOptions::MotorOptions(OptionTable& table)
    : constants(constant_options(table)),
      file(table, {"motor", "a JSON object with those names as keys; the options override it", "FILE", Offer::files}) {}

MotorConstants::MotorConstants(const MotorOptions& options, const JointList& joints) : named_(options.file.given()) {
  for (const PerJointOption& option : options.constants) {
    option.check(joints);
    values_.push_back(*option);
    named_ |= option.given();
  }
  if (options.file.given()) read_file(*options.file);
  static_assert(kConstants.back().member == &Motor::efficiency);
  for (const double efficiency : values_.back()) {
    if (efficiency > 1) fatal("the efficiency is {}, but must be at most 1", efficiency);
  }
  if (!joints.known()) return;
  std::vector<Motor> motors;
  if (const auto why = fill(joints.names.size(), motors)) throw Fatal(why->message);
}

void MotorConstants::read_file(const std::string& path) {
  const JsonFile file{ModelFile(path)};
  file.root().check_keys(
      {"name", kVoltage.name, kResistance.name, kKt.name, kViscous.name, kStrength.name, kGear.name, kEfficiency.name});
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    const Constant& constant = kConstants[i];
    const JsonNode node = file.root()[constant.name];
    if (!node || !values_[i].empty()) continue;
    values_[i] = node.is_array() ? node.numbers(constant.unit) : std::vector{node.number(constant.unit)};
    try {
      for (const double value : values_[i]) checked(value, constant.range);
    } catch (const Fatal& problem) {
      node.refuse("\"{}\": {}", node.key, problem.what());
    }
  }
}

std::optional<Failure> MotorConstants::fill(std::size_t count, std::vector<Motor>& motors) const {
  if (motors.size() == count) return std::nullopt;
  std::vector<Motor> filled(count);
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    const std::vector<double>& values = values_[i];
    if (values.empty()) continue;
    if (values.size() > 1 && values.size() != count) {
      return failure(Code::bad_value, "the motors' {} has {}, for {}", kConstants[i].name,
                     count_of(values.size(), "value"), count_of(count, "joint"));
    }
    for (std::size_t j = 0; j < count; ++j) filled[j].*kConstants[i].member = values[j % values.size()];
  }
  motors = std::move(filled);
  return std::nullopt;
}

}  // namespace rkit
