#include "base/strings.hpp"
#include "bind/frames_field.hpp"
#include "bind/lane_verb.hpp"
#include "bind/robot.hpp"
#include "bind/state_fields.hpp"
#include "cli/tool.hpp"

namespace rkit {
namespace {

class Forward final : public MapVerb {
 public:
  explicit Forward(Interface& io)
      : robot_(io, Need::required),
        posture_(io),
        velocity_(io, meaning(field::dq, "joint velocities, for --with-twist"), field::base_twist),
        pose_(io, {field::pos}, true),
        twist_(io.writes(field::twist)),
        frames_out_(io),
        relative_out_(io.writes(field::relative_to)),
        stale_(io.slots_of("relative_to")) {
    io.add(choice_option("rotation", spelling_names(), "how to write the orientation", rotation_));
    io.add(flag_option("with-twist", "also write the twist, from dq", with_twist_));
    io.add(text_option("relative-to", "F", "give the pose, and any twist, as seen from another frame", relative_name_))
        .offering(Offer::frames);
    io.add(flag_option("all", "give every link, in frames", all_));
  }

  void prepare(Interface& io) override {
    robot_.load(io);
    frames_ = all_ ? every_link() : robot_.require_frames();
    in_frames_ = all_ || frames_.size() > 1;
    if (!relative_name_.empty()) relative_ = &robot_->frames[robot_->require_frame(relative_name_)];
    std::vector<int> bodies{relative_ != nullptr ? relative_->body : 0};
    for (const Frame& frame : frames_) bodies.push_back(frame.body);
    path_ = robot_->path_to(bodies);
    pose_.choose(io, Spelling(index_of(spelling_names(), rotation_)));
    velocity_.prepare(io, *robot_);
    if (!with_twist_) velocity_.disable(io);
    if (!with_twist_ || in_frames_) io.disable(twist_);
    if (relative_ == nullptr) io.disable(relative_out_);
    if (in_frames_) pose_.disable(io);
    if (!in_frames_) io.disable(frames_out_.out);
    if (!io.settings.suffix.empty()) stale_.reset();
  }

  std::unique_ptr<Mapper> make_mapper() const override { return widest_mapper<Work>(*this); }

 private:
  template <class S>
  class Work final : public LaneMapper<S, Work<S>> {
   public:
    explicit Work(const Forward& verb)
        : verb_(verb),
          state_(*verb.robot_),
          kinematics_(*verb.robot_, verb.path_),
          poses_(verb.frames_.size()),
          twists_(poses_.size()) {}

    void load(Record& record, int lane) override {
      verb_.posture_.load(record, state_, lane);
      if (verb_.with_twist_) verb_.velocity_.load(record, *verb_.robot_, state_.v, lane);
    }

    void kernel() {
      kinematics_.place(state_);
      for (std::size_t i = 0; i < poses_.size(); ++i) {
        poses_[i] = kinematics_.pose(verb_.frames_[i]);
        if (verb_.with_twist_) twists_[i] = kinematics_.twist(verb_.frames_[i], state_.v.data());
      }
      if (verb_.relative_ != nullptr) see_from(*verb_.relative_);
    }

    void finish(Record& record, int lane) override {
      const auto twist = [&](int i) {
        std::array<double, 6> values{};
        for (int k = 0; k < 6; ++k) values[k] = get_lane(twists_[i][k], lane);
        return values;
      };
      if (verb_.in_frames_) {
        const auto replaced = [&](JsonView key) {
          return is_pose_key(key) || (verb_.with_twist_ && key.says("twist"));
        };
        verb_.frames_out_.merge(record, verb_.frames_, replaced, [&](JsonWriter& entry, int i) {
          verb_.pose_.write(entry, get_lane(poses_[i], lane));
          if (verb_.with_twist_) entry.key("twist").numbers(twist(i));
        });
      } else {
        verb_.pose_.write(record, get_lane(poses_[0], lane));
        if (verb_.with_twist_) record.set(verb_.twist_, twist(0));
      }
      record.drop(verb_.stale_);
      if (verb_.relative_ != nullptr) record.writer(verb_.relative_out_).string(verb_.relative_name_);
    }

   private:
    void see_from(const Frame& frame) {
      const Transform<S> X_WR = kinematics_.pose(frame);
      const Motion<S> V = kinematics_.twist(frame, state_.v.data());
      for (std::size_t i = 0; i < poses_.size(); ++i) {
        twists_[i] = relative_twist(twists_[i], poses_[i].p, X_WR, V);
        poses_[i] = inverse(X_WR) * poses_[i];
      }
    }

    const Forward& verb_;
    State<S> state_;
    Kinematics<S> kinematics_;
    std::vector<Transform<S>> poses_;
    std::vector<Motion<S>> twists_;
  };

  // Every link and each chosen frame. Only the chosen have the --tool offset.
  std::vector<Frame> every_link() const {
    std::vector<Frame> frames = robot_->frames;
    for (const Frame& chosen : robot_.frames()) (frames[robot_->find_frame(chosen.name)] = chosen).is_link = true;
    std::erase_if(frames, [](const Frame& frame) { return !frame.is_link; });
    return frames;
  }

  Robot robot_;
  PostureInput posture_;
  RateInput velocity_;
  PoseOutput pose_;
  Out twist_;
  FramesOutput frames_out_;
  Out relative_out_;
  Slots stale_;
  std::string rotation_ = "quat", relative_name_;
  bool with_twist_ = false, all_ = false, in_frames_ = false;
  std::vector<Frame> frames_;
  const Frame* relative_ = nullptr;
  std::vector<int> path_;
};

}  // namespace
}  // namespace rkit

int main(int argc, char** argv) {
  using namespace rkit;
  const VerbInfo forward{
      "",
      Kind::stateless,
      "Forward kinematics: where a frame is, from the joint positions",
      "One frame goes in pos and quat; several go in frames.",
      {{"Where is the tool at these angles?", "rfk -m ur5e --q 0,-90deg,90deg,-90deg,-90deg,0"},
       {"The tip of a 20 cm tool, as roll, pitch and yaw",
        "rfk -m ur5e --q home --tool 0,0,200mm --rotation rpy --pretty"},
       {"The position and velocity for each record", R"(echo '{"q":[0,1],"dq":[1,0]}' | rfk -m reacher --with-twist)"}},
      make_verb<Forward>};
  return run_tool({"rfk", "forward kinematics", {forward}}, argc, argv);
}
