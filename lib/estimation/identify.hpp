#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "estimation/regression.hpp"

namespace rkit {

/// Why the true mass may lie further off than its standard deviation says.
enum class MassDoubt : std::uint8_t {
  none,
  noisy_accelerations,
  missing_terms,    ///< Those of Identified::missing.
  static_friction,  ///< It was weighed by joints at rest.
  slow_errors,      ///< The errors follow the motion, or drift, for a reason that is not known.
  little_motion,    ///< Only pauses or the jitter between samples show the mass.
};

/// No mass, friction or armature is negative. What the motion did not excite at all is zero, or the model's armature.
struct Identified {
  MassProperties payload;
  double mass_std = 0;  ///< Infinite if the motion does not show it.
  std::vector<double> damping, friction;
  std::vector<double> armature, offset;  ///< Empty unless they were fitted.
  double rms = 0;                        ///< Over every sample.
  std::vector<std::string> unidentifiable;
  double missing_mass = 0;  ///< Positive if the robot is clearly lighter than its model.
  MassDoubt doubt = MassDoubt::none;
  ExtraTerms missing;  ///< What the torques clearly hold, but was not fitted.
};

/// The best fit to at least one sample. The regression must have been told that its log has ended.
Identified identify(const Model& model, const Regression& regression);

}  // namespace rkit
