#include "fields/catalogue.hpp"

#include <array>

#include "base/strings.hpp"
#include "fields/orientation.hpp"

namespace rkit::field {
namespace {

// Adding to this list changes what --pretty shows of a field that is passed on.
constexpr std::array kLabelled{&t,
                               &q,
                               &dq,
                               &ddq,
                               &q_seed,
                               &q0,
                               &dq0,
                               &delta_q,
                               &q_des,
                               &dq_des,
                               &ddq_des,
                               &q_meas,
                               &q_true,
                               &dq_true,
                               &q_std,
                               &dq_std,
                               &tau,
                               &tau_ff,
                               &tau_max,
                               &g,
                               &tau_inertia,
                               &tau_coriolis,
                               &tau_friction,
                               &tau_external,
                               &tau_observed,
                               &saturated,
                               &pwm,
                               &current,
                               &quat,
                               &rpy,
                               &yaw,
                               &rotvec,
                               &pos,
                               &pos0,
                               &pos_des,
                               &delta_pos,
                               &delta_yaw,
                               &delta_rotvec,
                               &twist,
                               &wrench,
                               &force,
                               &wrench_des,
                               &grip,
                               &base_pos,
                               &base_pos0,
                               &base_rpy,
                               &base_twist,
                               &base_accel,
                               &base_wrench,
                               &vel,
                               &yaw_rate,
                               &cube_pos,
                               &mass,
                               &com,
                               &margin,
                               &zmp,
                               &kinetic,
                               &potential,
                               &pos_err,
                               &rot_err,
                               &travel,
                               &z_min,
                               &discarded};

// A name that --suffix made of one of these has its unit.
constexpr std::array kStems{&q, &dq, &ddq, &tau, &pos, &twist, &wrench, &base_pos, &cube_pos, &payload};

}  // namespace

const Field* find(std::string_view name) {
  for (const Field* each : kLabelled) {
    if (each->name == name) return each;
  }
  return nullptr;
}

const Field* find_related(std::string_view name) {
  if (const Field* exact = find(name)) return exact;
  if (name.starts_with(kStepPrefix)) return find_related(name.substr(kStepPrefix.size()));
  if (const std::optional<OrientationName> orientation = parse_orientation_name(name)) {
    return &field_of(orientation->spelling);
  }
  for (const Field* stem : kStems) {
    if (!name.starts_with(stem->name)) continue;
    if (name.size() == stem->name.size() || !is_letter(name[stem->name.size()])) return stem;
  }
  return nullptr;
}

bool are_rivals(std::string_view a, std::string_view b) {
  const std::optional<OrientationName> first = parse_orientation_name(a), second = parse_orientation_name(b);
  return first && second && first->prefix == second->prefix && first->suffix == second->suffix;
}

}  // namespace rkit::field
