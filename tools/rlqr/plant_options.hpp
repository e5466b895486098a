// How a robot becomes a linear plant: which joints are driven, about what state, and at what step.
#pragma once

#include <string>
#include <vector>

#include "bind/load_fields.hpp"
#include "control/lqr_plant.hpp"

namespace rkit {

namespace field {
inline constexpr Field dt{"dt", Shape::number,
                          "s",  "the step for which an input is held, or 0 for continuous time (default: 2ms)",
                          0,    kNotNegative};
}  // namespace field

/// --actuated.
class Actuation {
 public:
  explicit Actuation(Interface& io);
  /// Throws Fatal at a name that is no joint, and at a robot that has no state [q,dq].
  void prepare(const Robot& robot);

  const std::vector<int>& driven() const { return driven_; }

 private:
  std::vector<std::string> names_;
  std::vector<int> driven_;
};

/// What `gain` and `linearize` read to make A and B from a model.
class PlantInput {
 public:
  /// Without a needed model, `q` is optional too.
  PlantInput(Interface& io, Need model);
  void prepare(Interface& io);

  /// Nothing if there is no model.
  std::optional<LinearPlant> make_plant() const;
  bool has_posture(const Record& record) const { return record.has(posture_.q); }
  double dt(const Record& record) const { return record.number(dt_, continuous_ ? 0 : 0.002); }
  /// False if that fails the record.
  bool linearize(Record& record, LinearPlant& plant, LinearSystem& system) const;

 private:
  Robot robot_;
  PostureInput posture_;
  In dq_, tau_, dt_;
  PayloadInput payload_;
  Actuation actuation_;
  bool continuous_ = false;
};

}  // namespace rkit
