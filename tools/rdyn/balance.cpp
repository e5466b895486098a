#include "bind/frames_field.hpp"
#include "bind/load_fields.hpp"
#include "dynamics/support.hpp"
#include "math/polygon.hpp"
#include "verb/map.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class BalanceVerb final : public MapVerb {
 public:
  explicit BalanceVerb(Interface& io)
      : robot_(io, Need::required),
        posture_(io),
        velocity_(io, field::dq, field::base_twist),
        acceleration_(io, field::ddq, field::base_accel),
        payload_(io, robot_),
        frames_(io.reads(meaning(field::frames, "those whose contact is true stand on the ground"))),
        mass_(io.writes({"mass", Shape::number, "kg", "of the robot and its payload"})),
        com_(io.writes({"com", Shape::vector, "m", "its centre of mass", 3, 0, {}, "support,margin,stable,zmp"})),
        support_(
            io.writes({"support", Shape::matrix, "m", "the hull of the soles in contact, as x,y rows, anticlockwise"})),
        margin_(io.writes({"margin", Shape::number, "m", "how far inside it the centre of mass is; negative outside"})),
        stable_(io.writes({"stable", Shape::flag, "", "whether the margin is above zero"})),
        zmp_(io.writes({"zmp", Shape::vector, "m", "the zero-moment point; null if the ground would have to pull", 3})),
        base_(io, kBasePose),
        base_twist_(io.writes(field::base_twist)),
        base_accel_(io.writes(field::base_accel)) {
    io.add(names_option("contact", "F,G", "the frames that stand on the ground, whatever the records say",
                        contact_names_))
        .offering(Offer::frames);
    io.add(text_option("stance", "F",
                       "first lay this sole flat and still on z = 0, and write base_*; it stands if no other does",
                       stance_name_))
        .offering(Offer::frames);
  }

  void prepare(Interface& io) override {
    robot_.load_dynamics(io);
    payload_.prepare(io);
    for (int frame = 0; frame < std::ssize(robot_->frames); ++frame) feet_.push_back(robot_.foot(frame));
    for (const std::string& name : contact_names_) contacts_.push_back(robot_->require_frame(name));
    if (!stance_name_.empty()) stance_ = robot_->require_frame(stance_name_);
    if (stance_ < 0) base_.disable(io);
    if (stance_ >= 0 && robot_->floating) return;
    io.disable(base_twist_);
    io.disable(base_accel_);
  }

  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  class Work final : public Mapper {
   public:
    explicit Work(const BalanceVerb& verb) : verb_(verb), balance_(*verb.robot_) {}

    void finish(Record& record, int /*lane*/) override {
      verb_.posture_.load(record, balance_.state);
      verb_.velocity_.load(record, balance_.model, balance_.state.v);
      verb_.acceleration_.load(record, balance_.model, balance_.acceleration);
      verb_.payload_.load(record, balance_.masses);
      if (verb_.stance_ >= 0) stand(record);
      const Inertia<double> whole = balance_.weigh();
      if (whole.mass <= 0) return record.fail(Code::bad_value, "{} has no mass", balance_.model.name);
      const Vec3 com = centre_of_mass(whole);
      record.set(verb_.mass_, whole.mass);
      record.set(verb_.com_, to_array(com));
      find_contacts(record);
      if (!record.failed() && !contacts_.empty()) write_support(record, com);
    }

   private:
    void stand(Record& record) {
      balance_.plant(verb_.feet_[verb_.stance_]);
      verb_.base_.write(record, balance_.state.base);
      if (!verb_.robot_->floating) return;
      record.set(verb_.base_twist_, std::span(balance_.state.v).first(6));
      record.set(verb_.base_accel_, std::span(balance_.acceleration).first(6));
    }

    void find_contacts(Record& record) {
      contacts_ = verb_.contacts_;
      for (const auto& [name, entry] : contacts_.empty() ? frames_of(record, verb_.frames_) : JsonView()) {
        const JsonView contact = entry["contact"];
        if (contact && !contact.is_null() && !contact.flag())
          record.fail(Code::bad_value, "in frame {}, \"contact\" must be true or false", name.string());
        if (contact.flag().value_or(false)) contacts_.push_back(find_frame(record, balance_.model, name));
      }
      if (contacts_.empty() && verb_.stance_ >= 0) contacts_.push_back(verb_.stance_);
    }

    void write_support(Record& record, const Vec3& com) {
      standing_.clear();
      for (const int frame : contacts_) standing_.push_back(&verb_.feet_[frame]);
      if (auto why = balance_.find_support(standing_, support_)) return record.fail(std::move(*why));
      JsonWriter support = record.writer(verb_.support_);
      support.open_array();
      for (const Vec3& corner : support_.hull) support.numbers(std::array{corner.x, corner.y});
      support.close_array();
      const double margin = margin_inside(support_.hull, com);
      record.set(verb_.margin_, margin);
      record.writer(verb_.stable_).flag(margin > 0);
      const std::optional<Vec3> zmp = balance_.zero_moment_point(support_.height);
      if (zmp) record.set(verb_.zmp_, to_array(*zmp));
      if (!zmp) record.writer(verb_.zmp_).raw("null");
    }

    const BalanceVerb& verb_;
    Balance balance_;
    std::vector<int> contacts_;
    std::vector<const Foot*> standing_;
    Support support_;
  };

  Robot robot_;
  PostureInput posture_;
  RateInput velocity_, acceleration_;
  PayloadInput payload_;
  In frames_;
  Out mass_, com_, support_, margin_, stable_, zmp_;
  PoseOutput base_;
  Out base_twist_, base_accel_;
  std::vector<std::string> contact_names_;
  std::string stance_name_;
  std::vector<Foot> feet_;  // Every frame, as a foot.
  std::vector<int> contacts_;
  int stance_ = -1;
};

}  // namespace

VerbInfo balance_verb() {
  return {"balance",
          Kind::stateless,
          "The centre of mass, and whether the feet can hold it up",
          "The soles in contact must be level to within 5 mm.",
          {{"Does the humanoid stand on both feet?",
            "rdyn balance -m humanoid --q home --stance left_foot --contact left_foot,right_foot --only "
            "com,margin,stable"}},
          make_verb<BalanceVerb>};
}

}  // namespace rkit
