#pragma once

#include <optional>

#include "dynamics/masses.hpp"
#include "fields/catalogue.hpp"
#include "fields/loaded_model.hpp"
#include "record/record.hpp"

namespace rkit {

/// `payload`: a mass that the chosen frame carries, in place of the model's own.
class PayloadInput {
 public:
  /// Throws Fatal if --payload is bad, or has no frame to be at.
  PayloadInput(Schema& schema, const LoadedModel& robot);

  In in() const { return in_; }

  template <class S>
  void load(Record& record, Masses<S>& masses, int lane = 0) const {
    const std::optional<Inertia<double>> inertia = record.has(in_) ? read(record) : std::nullopt;
    if (inertia) {
      masses.carry(robot_.frames()[0].body, *inertia, lane);
    } else {
      masses.reset(lane);
    }
  }

  /// The payload of a record that has one, in the frame's body. None if it is bad, which fails the record.
  std::optional<Inertia<double>> read(Record& record) const;

 private:
  const LoadedModel& robot_;
  In in_;
  bool displaces_;  // The model has a payload of its own.
  std::optional<Inertia<double>> from_option_;
};

}  // namespace rkit
