#pragma once

#include <optional>
#include <vector>

#include "loop/sim_world.hpp"

namespace rkit {

/// The fields in which a simulation says what happened.
class SimReport {
 public:
  SimReport(const ControlOptions& options, const ControlInputs& inputs, const SimWorld& world, Schema& schema);

  /// Renames what was planned to *_des, and writes the simulator's state. `t` is for a record that has none of its
  /// own, and `start_height` is the base's.
  void write(Record& record, std::optional<double> t, const Simulator& simulator, double start_height) const;

 private:
  struct Move {
    int from;
    Out to;
  };

  static std::vector<Move> moves_to_desired(Schema& schema, const std::vector<Field>& fields);
  static void apply(const std::vector<Move>& moves, Record& record);
  void write_contacts(Record& record, const Simulator& simulator) const;

  const ControlInputs& inputs_;
  const Model& plant_;
  Out t_, q_;
  RateOutput velocity_, acceleration_;
  PoseOutput base_;
  std::optional<PoseOutput> cube_;
  Out q_meas_, contacts_, fallen_;
  std::vector<Move> plan_moves_, set_point_moves_;
};

}  // namespace rkit
