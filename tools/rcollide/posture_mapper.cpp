#include "posture_mapper.hpp"

#include <utility>

namespace rkit {

PostureView PostureSource::read(Record& record) const {
  const PostureView posture{record.numbers(input.q), input.read_base(record)};
  warn_of_misspelt_keys(record);
  check_extent(record, posture);
  return posture;
}

PostureMapper::PostureMapper(const PostureSource& source, double margin)
    : source_(source),
      margin_(margin),
      cell_(source.cells),
      together_(source.cells.fixed().model()),
      alone_(source.cells.fixed().model()) {}

void PostureMapper::load(Record& record, int lane) {
  if (source_.cells.adds_obstacles(record)) return;
  const PostureView posture = source_.read(record);
  if (record.failed()) return;
  together_.load(lane, posture);
  any_loaded_ = true;
}

void PostureMapper::compute() {
  if (std::exchange(any_loaded_, false)) together_.search(source_.cells.fixed(), margin_);
}

void PostureMapper::finish(Record& record, int lane) {
  if (!source_.cells.adds_obstacles(record)) return answer(record, together_, lane);
  const PostureView posture = source_.read(record);
  const Cell* cell = cell_.read(record);
  if (record.failed()) return;
  alone_.search(*cell, margin_, posture);
  answer(record, alone_, 0);
}

}  // namespace rkit
