// Where a plan may go.
#pragma once

#include <vector>

#include "geometry/sweeper.hpp"

namespace rkit {

using Joints = std::vector<double>;
/// Postures, with a straight joint move from each to the next.
using Path = std::vector<Joints>;

/// A share of the way from one posture to another.
Joints between(const Joints& from, const Joints& to, double share);
double length_of(const Path& path);

/// One thread's workspace: a robot in a cell, and the moves that it may make there.
class FreeSpace {
 public:
  FreeSpace(const Model& model, double margin) : model_(model), margin_(margin), checker_(model), sweeper_(model) {}

  /// The cell must last until the next is entered.
  void enter(const Cell& cell, const Pose& base);
  /// Sets how much room `is_roomy` asks for: a little, but less than these postures have. It is hasty about
  /// all pairs but those that are close in one of them.
  void fit_room_to(const Path& postures);
  /// From now until the next fitting, `is_roomy` lets a move through gaps that only the exact meshes leave.
  void stop_hurrying() { is_hasty_ = false; }

  /// Two parts that touch there or are within the margin, if any do.
  std::optional<PartPair> touch_at(const Joints& q);
  /// The answer of `rcollide check --sweep`.
  bool is_free(const Joints& from, const Joints& to);
  /// Whether the move is free with room to spare, so that any part of it is too, however it is sampled or rounded.
  bool is_roomy(const Joints& from, const Joints& to);
  /// Whether it keeps this far beyond the margin.
  bool clears(const Joints& from, const Joints& to, double room);
  /// How far any point can go, in the world or as seen from another link, when the joints go from one to the other.
  double greatest_travel(const Joints& from, const Joints& to) const;

  double room() const { return room_; }

 private:
  bool sweeps_free(const Joints& from, const Joints& to, const Clearance& clearance);

  const Model& model_;
  double margin_, room_ = 0;
  const Cell* cell_ = nullptr;
  Haste haste_;
  bool is_hasty_ = false;
  Pose base_;
  Checker checker_;
  Sweeper sweeper_;
};

}  // namespace rkit
