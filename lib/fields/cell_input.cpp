#include "fields/cell_input.hpp"

#include "base/limits.hpp"

namespace rkit {

const Cell& CellInput::fixed() const {
  if (const Cell* cell = loaded_.load(std::memory_order_acquire)) return *cell;
  const std::lock_guard lock(loading_);
  if (!fixed_) fixed_.emplace(model_, scene_.robot_solids(), scene_.fixed());
  if (fixed_->robot().parts.empty()) {
    fatal(
        "{} has no collision shapes, so nothing could ever touch it; give its links some, as <collision> does in URDF "
        "and \"shapes\" in a JSON model",
        model_.name);
  }
  loaded_.store(&*fixed_, std::memory_order_release);
  return *fixed_;
}

const Cell* RecordCell::read(Record& record) {
  if (!input_.adds_obstacles(record)) return &input_.fixed();
  const std::string_view text = record.json(input_.scene().in()).text();
  if (cell_ && text == text_) return &*cell_;
  const std::vector<Obstacle> obstacles = input_.scene().read(record);
  if (record.failed()) return nullptr;
  text_ = text;
  return &cell_.emplace(input_.fixed().with(obstacles));
}

void check_extent(Record& record, const PostureView& posture) {
  const auto is_near = [](double value) { return std::abs(value) <= kMaxLength; };
  if (std::ranges::all_of(posture.q, is_near) && std::ranges::all_of(to_array(posture.base.p), is_near)) return;
  record.fail(Code::too_large, "a joint or the base is past the limit of {:g} for a collision check", kMaxLength);
}

}  // namespace rkit
