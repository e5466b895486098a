#include "jacobian_verb.hpp"

#include "run/lane_mapper.hpp"

namespace rkit {

JacobianOptions::JacobianOptions(DefaultRows by_default)
    : ModelOptions(Runner::map, kUsesFrames | kUsesBase),
      default_rows(by_default),
      rows(*this, fmt::format("the task directions, in order (default: {})",
                              by_default == DefaultRows::all ? "all" : "all, or x,y for a planar model")) {
  may_read(PostureInput::fields(), Need::main);
}

std::vector<int> JacobianOptions::rows_for(const Model& model) const {
  if (rows.given()) return *rows;
  if (model.planar && default_rows == DefaultRows::plane_if_planar) return {0, 1};
  return {0, 1, 2, 3, 4, 5};
}

template <class S>
class JacobianVerb::Work final : public LaneMapper<S, Work<S>> {
 public:
  explicit Work(const JacobianVerb& verb)
      : verb_(verb),
        frames_(verb.robot_.frames()),
        dofs_(verb.robot_->dofs()),
        answer_(verb.make_answer()),
        state_(*verb.robot_),
        kinematics_(*verb.robot_, verb.robot_.path()),
        columns_(frames_.size() * dofs_),
        J_(columns_.size() * verb.rows_.size()) {}

  void load(Record& record, int lane) override { verb_.posture_.load(record, state_, lane); }

  void kernel() {
    kinematics_.place(state_);
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      const std::span J = std::span(columns_).subspan(i * dofs_, dofs_);
      kinematics_.jacobian(frames_[i], J);
      if (!verb_.local_) continue;
      const Matrix3<S> R = kinematics_.pose(frames_[i]).R;
      for (Motion<S>& column : J) column = {unrotate(R, column.linear), unrotate(R, column.angular)};
    }
  }

  void finish(Record& record, int lane) override {
    double* entry = J_.data();
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      for (const int row : verb_.rows_) {
        for (std::size_t j = 0; j < dofs_; ++j) *entry++ = get_lane(columns_[i * dofs_ + j][row], lane);
      }
    }
    answer_->write(record, J_);
  }

 private:
  const JacobianVerb& verb_;
  const std::vector<Frame>& frames_;
  std::size_t dofs_;
  std::unique_ptr<Answer> answer_;
  State<S> state_;
  Kinematics<S> kinematics_;
  std::vector<Motion<S>> columns_;
  std::vector<double> J_;
};

JacobianVerb::JacobianVerb(const JacobianOptions& options, const LoadedModel& robot, Schema& schema)
    : robot_(robot), posture_(schema), rows_(options.rows_for(*robot)), local_(options.local) {
  robot.require_frames();
  if (robot->dofs() == 0) fatal("{} has no joint that moves", robot->name);
}

std::unique_ptr<Mapper> JacobianVerb::make_mapper() const { return widest_mapper<Work>(*this); }

}  // namespace rkit
