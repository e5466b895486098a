// The value of any field of a motion, in parts that each know how they are filtered, differenced and interpolated.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fields/orientation.hpp"
#include "signal/lowpass.hpp"

namespace rkit {

/// How two values of a part differ.
enum class Measure : std::uint8_t {
  linear,    ///< By subtraction.
  joints,    ///< Likewise, once continuous joints are unwrapped.
  angle,     ///< The shorter way round.
  rotation,  ///< By a turn in world axes. Its numbers are a quaternion.
  turn,      ///< The step of a rotation. Its numbers are a rotation vector.
};

/// A whole field, one member of an object of numbers, or one frame's position or orientation.
struct Part {
  static constexpr int kBare = -1;

  std::string key = {};  ///< The member or frame; empty for a whole field.
  Measure measure = Measure::linear;
  std::vector<double> numbers = {};
  int rows = 0;                        ///< Of a matrix; 0 for a list, and kBare for a number.
  Spelling spelling = Spelling::quat;  ///< Of a rotation.
  std::vector<double> spelled = {};    ///< A rotation's numbers as they came, until it changes.

  bool rotates() const { return measure == Measure::rotation || measure == Measure::turn; }
};

/// A field T has two parts: its position, and then its rotation.
using Sample = std::vector<Part>;

/// Makes `sample` the parts of an orientation.
void set_orientation(Sample& sample, const Orientation& orientation);
/// The orientation of such a sample, as it is spelled.
Orientation orientation_of(const Sample& sample);
Quaternion quaternion_of(const Part& rotation);

/// Puts the parts of `sample` in the order of `like`, and fails the record unless they correspond. With `may_rest`,
/// a part that is left out is a step of zero. `name` is for the message.
void align(Record& record, Sample& sample, const Sample& like, std::string_view name, bool may_rest = false);

// These take aligned samples.

/// Unwraps the continuous joints' step from `before` to `sample`, as unwrap_step does.
void unwrap(const Record& record, const Sample& before, Sample& sample, std::span<const double> travel = {});
/// The step that leads from one sample to the other.
Sample difference(const Sample& from, Sample to);
/// Where a step leads.
Sample sum(Sample from, const Sample& step);

/// Moves a filter's output `y` towards its input `x`, for a time `dt`. A part that `x` lacks waits, and a new one
/// starts where it is.
void approach(Sample& y, const Sample& x, const Lowpass& filter, double dt);
/// Sets each part of `sample` to the one that corresponds to it in `from`, which has them all.
void take_parts(const Sample& from, Sample& sample);
/// Gives each rotation's quaternion unit length.
void normalize(Sample& sample);
/// Moves `a` a fraction u of the way to `b`. A part that `b` lacks is held.
void blend(Sample& a, const Sample& b, double u);
bool is_finite(const Sample& sample);

}  // namespace rkit
