// What `check` and `distance` share: their options, and searching four records' postures at once.
#pragma once

#include "fields/cell_input.hpp"
#include "fields/state.hpp"
#include "run/map.hpp"

namespace rkit {

struct PostureOptions : ModelOptions {
  SceneOptions scene{*this};

  PostureOptions() : ModelOptions(Runner::map, kUsesBase | kUsesShapes) {
    may_read(PostureInput::fields(), Need::main);
    may_read(field::obstacles);
  }
};

struct PostureSource {
  PostureSource(const PostureOptions& options, const LoadedModel& robot, Schema& schema)
      : input(schema), cells(schema, options, options.scene, *robot) {
    cells.fixed();
  }

  /// It points into the record, and fails that if it is bad.
  PostureView read(Record& record) const;

  PostureInput input;
  CellInput cells;
};

/// Records that add obstacles of their own are searched one at a time, and the others together.
class PostureMapper : public Mapper {
 public:
  PostureMapper(const PostureSource& source, double margin);

  int lanes() const final { return kWidth<Lanes>; }
  void load(Record& record, int lane) final;
  void compute() final;
  void finish(Record& record, int lane) final;

 private:
  /// The checker has searched the record's posture in that lane.
  virtual void answer(Record& record, Checker& checker, int lane) = 0;

  const PostureSource& source_;
  double margin_;
  RecordCell cell_;
  Checker together_, alone_;
  bool any_loaded_ = false;
};

}  // namespace rkit
