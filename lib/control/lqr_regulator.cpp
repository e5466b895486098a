#include "control/lqr_regulator.hpp"

namespace rkit {
namespace {

template <class T>
void append_bytes(std::string& bytes, const T* first, std::size_t count = 1) {
  bytes.append(reinterpret_cast<const char*>(first), count * sizeof(T));
}

void append_weight(std::string& bytes, const GivenWeight& weight) {
  const std::size_t count = weight.values.size();
  append_bytes(bytes, &weight.rows);
  append_bytes(bytes, &count);
  append_bytes(bytes, weight.values.data(), count);
}

}  // namespace

LqRegulator::LqRegulator(LinearPlant linear_plant, double dt, bool clips)
    : plant(std::move(linear_plant)), dt_(dt), feedback_(plant.model, plant.driven, clips) {}

std::optional<Failure> LqRegulator::design(std::span<const double> q, const GivenWeight& Q, const GivenWeight& R) {
  if (auto why = plant.make_weights(Q, R, weights_)) return why;
  plant.state.q.assign(q.begin(), q.end());
  plant.find_torque();
  if (auto why = plant.linearize(dt_, system_)) return why;
  if (auto why = find_gain(system_, weights_, gain_)) return why;
  reference_.q = plant.state.q;
  reference_.tau = plant.tau;
  return std::nullopt;
}

std::optional<Failure> LqRegulator::aim(std::span<const double> q, std::span<const double> dq, const GivenWeight& Q,
                                        const GivenWeight& R) {
  asked_for_.clear();
  append_bytes(asked_for_, q.data(), q.size());
  append_bytes(asked_for_, &plant.state.base.R);
  append_bytes(asked_for_, plant.masses.all().data(), plant.masses.all().size());
  append_weight(asked_for_, Q);
  append_weight(asked_for_, R);
  if (asked_for_ != designed_for_) {
    if (auto why = design(q, Q, R)) {
      designed_for_.clear();  // The plant has moved.
      return why;
    }
    std::swap(designed_for_, asked_for_);
  }
  reference_.dq.assign(dq.begin(), dq.end());
  return std::nullopt;
}

void LqRegulator::evaluate(const State<double>& state, double /*step*/, std::span<JointDemand> demands) const {
  feedback_(reference_, gain_.K, state, demands);
}

}  // namespace rkit
