#include "fields/cell_input.hpp"

#include "base/limits.hpp"

namespace rkit {

CellInput::CellInput(Schema& schema, const ModelOptions& model_options, const SceneOptions& options, const Model& model,
                     const Field& added)
    : scene_(schema, model_options, options, model, OnBadShape::refuse, added),
      fixed_(model, scene_.robot_solids(), scene_.fixed()) {
  if (!fixed_.robot().parts.empty()) return;
  fatal(
      "{} has no collision shapes, so nothing could ever touch it; give its links some, as <collision> does in URDF "
      "and \"shapes\" in a JSON model",
      model.name);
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

void check_extent(Record& record, const Posture& posture) {
  const auto is_near = [](double value) { return std::abs(value) <= kMaxLength; };
  if (std::ranges::all_of(posture.q, is_near) && std::ranges::all_of(to_array(posture.base.p), is_near)) return;
  record.fail(Code::too_large, "a joint or the base is past the limit of {:g} for a collision check", kMaxLength);
}

}  // namespace rkit
