#include "loop/sim_report.hpp"

namespace rkit {
namespace {

bool is_origin(const Pose& pose) {
  return norm(pose.p) + norm(pose.R.x - Vec3{1, 0, 0}) + norm(pose.R.y - Vec3{0, 1, 0}) == 0;
}

bool has_fallen(const Pose& base, double start_height) {
  constexpr double kCosineOfMostTilt = 0.5;
  return base.R.z.z < kCosineOfMostTilt || base.p.z < start_height / 2;
}

}  // namespace

SimReport::SimReport(const ControlOptions& options, const ControlInputs& inputs, const SimWorld& world, Schema& schema)
    : inputs_(inputs),
      plant_(*world.plant),
      t_(schema.writes(field::t)),
      q_(schema.writes(field::q)),
      velocity_(schema, plant_, field::dq, field::base_twist),
      acceleration_(schema, plant_, field::ddq, field::base_accel),
      base_(schema, field::base_pose) {
  const Scene& scene = world.settings.scene;
  if (scene.cube) cube_.emplace(schema, field::cube_pose);
  if (options.simulation.noise.given()) q_meas_ = schema.writes(field::q_meas);
  if (scene.ground || scene.cube) contacts_ = schema.writes(field::contacts);
  if (scene.ground && plant_.floating) fallen_ = schema.writes(field::fallen);
  std::vector<Field> planned = field::pose.rotations();
  planned.insert(planned.end(), {field::pos, field::frames});
  plan_moves_ = moves_to_desired(schema, planned);
  if (options.traits.has_set_points()) set_point_moves_ = moves_to_desired(schema, {field::q, field::dq, field::ddq});
}

std::vector<SimReport::Move> SimReport::moves_to_desired(Schema& schema, const std::vector<Field>& fields) {
  std::vector<Move> moves;
  for (const Field& field : fields) {
    const Field desired = Field::json(lasting_name(fmt::format("{}_des", field.name)), "").with(kMoved);
    moves.push_back({schema.slot_of(field), schema.writes(desired)});
  }
  return moves;
}

void SimReport::apply(const std::vector<Move>& moves, Record& record) {
  for (const Move& move : moves) {
    if (!record.has_own(move.from)) continue;
    record.writer(move.to).raw(record.own_json(move.from).text());
    record.drop(Slots().set(move.from));
  }
}

void SimReport::write_contacts(Record& record, const Simulator& simulator) const {
  JsonWriter writer = record.writer(contacts_);
  writer.open_array();
  for (const Contact& contact : simulator.contacts.pushing) {
    const std::string_view frame = contact.frame < 0 ? std::string_view("cube") : plant_.frames[contact.frame].name;
    writer.open_object().key("frame").string(frame);
    writer.key(field::pos.name).numbers(to_array(contact.point));
    writer.key(field::force.name).numbers(to_array(contact.force));
    writer.key("on").string(contact.on_cube ? "cube" : "ground").close_object();
  }
  writer.close_array();
}

void SimReport::write(Record& record, std::optional<double> t, const Simulator& simulator, double start_height) const {
  const State<double>& state = simulator.state;
  apply(plan_moves_, record);
  if (!record.has(inputs_.command)) apply(set_point_moves_, record);
  if (t) record.set(t_, *t);
  record.set(q_, state.q);
  velocity_.write(record, state.v);
  acceleration_.write(record, simulator.acceleration);
  const bool base_is_news = plant_.floating || (!is_origin(state.base) && !inputs_.posture.base.given(record));
  if (base_is_news) base_.write(record, state.base);
  if (q_meas_) record.set(q_meas_, simulator.measured().q);
  if (contacts_) write_contacts(record, simulator);
  if (cube_) cube_->write(record, simulator.contacts.cube.pose);
  if (fallen_) record.writer(fallen_).flag(has_fallen(state.base, start_height));
}

}  // namespace rkit
