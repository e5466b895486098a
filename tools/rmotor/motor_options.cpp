#include "motor_options.hpp"

#include "base/number.hpp"
#include "base/strings.hpp"
#include "formats/json_file.hpp"

namespace rkit {
namespace {

struct Constant {
  std::string_view name, unit, meaning;
  double Motor::*member;
  Range range;
};

constexpr std::array<Constant, 7> kConstants{{
    {"voltage", "V", "of the supply", &Motor::voltage, Range::positive},
    {"resistance", "", "of the winding, in ohms", &Motor::resistance, Range::positive},
    {"kt", "", "N·m/A, for the back-EMF and tau_observed", &Motor::kt, Range::not_negative},
    {"viscous", "", "a loss, added to kt in the back-EMF", &Motor::viscous, Range::not_negative},
    {"strength", "", "scales the torque table, which rises from 0.1 N·m/A to 3.5 N·m at 60 A", &Motor::strength,
     Range::not_negative},
    {"gear", "", "the motor's turns for each of the joint's", &Motor::gear, Range::positive},
    {"efficiency", "", "of the gear, up to 1", &Motor::efficiency, Range::positive},
}};

}  // namespace

MotorOptions::MotorOptions(Interface& io) {
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    const auto& [name, unit, text, member, range] = kConstants[i];
    io.add(numbers_option(std::string(name), "LIST", unit, {}, fmt::format("{} (default {})", text, Motor().*member),
                          values_[i], range));
  }
  io.add(text_option("motor", "FILE", "a JSON object with those names as keys; the options override it", file_))
      .offering(Offer::files);
}

void MotorOptions::read_file() {
  const JsonFile file{ModelFile(file_)};
  file.root().check_keys({"name", "voltage", "resistance", "kt", "viscous", "strength", "gear", "efficiency"});
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    const JsonNode node = file.root()[kConstants[i].name];
    if (!node || !values_[i].empty()) continue;
    values_[i] = node.is_array() ? node.numbers() : std::vector{node.number()};
    try {
      for (const double value : values_[i]) checked(value, kConstants[i].range);
    } catch (const Fatal& problem) {
      node.refuse("\"{}\": {}", node.key, problem.what());
    }
  }
}

void MotorOptions::prepare(const Robot& robot) {
  if (!file_.empty()) read_file();
  for (const double efficiency : values_.back()) {
    if (efficiency > 1) fatal("the efficiency is {}, but must be at most 1", efficiency);
  }
  std::vector<Motor> motors;
  if (const auto why = robot ? fill(robot->joints.size(), motors) : std::nullopt) throw Fatal(why->message);
}

bool MotorOptions::named() const {
  return !file_.empty() ||
         std::any_of(values_.begin(), values_.end(), [](const auto& values) { return !values.empty(); });
}

std::optional<Failure> MotorOptions::fill(std::size_t count, std::vector<Motor>& motors) const {
  if (motors.size() == count) return std::nullopt;
  std::vector<Motor> filled(count);
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    const std::vector<double>& values = values_[i];
    if (values.size() > 1 && values.size() != count) {
      return failure(Code::bad_value, "the motors' {} has {}, for {}", kConstants[i].name,
                     count_of(values.size(), "value"), count_of(count, "joint"));
    }
    for (std::size_t j = 0; j < count && !values.empty(); ++j)
      filled[j].*kConstants[i].member = values[j % values.size()];
  }
  motors = std::move(filled);
  return std::nullopt;
}

}  // namespace rkit
