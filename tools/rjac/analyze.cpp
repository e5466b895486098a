#include <algorithm>

#include "bind/frames_field.hpp"
#include "jacobian_verb.hpp"
#include "kinematics/manipulability.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

enum Measure : std::uint8_t { kSigma, kAxes, kManipulability, kRank, kSingular, kCondition, kDet };

constexpr std::array<Field, 7> kMeasures{{
    {"sigma", Shape::vector, "", "the singular values, falling", 0, 0, {}, "det"},
    {"axes", Shape::matrix, "", "the ellipsoid's axes, a row each, with the largest entry positive"},
    {"manipulability", Shape::number, "", "the product of sigma"},
    {"rank", Shape::number, "", "how many of sigma are above 1e-9 of the largest"},
    {"singular", Shape::flag, "", "whether the rank is less than full"},
    {"condition", Shape::number, "", "the largest sigma over the smallest; null when singular"},
    {"det", Shape::number, "", "the determinant, if J is square"},
}};

class Analyze final : public JacobianVerb {
 public:
  explicit Analyze(Interface& io) : JacobianVerb(io), outputs_(declare(io)), frames_(io) {}

  void prepare(Interface& io) override {
    JacobianVerb::prepare(io);
    count_ = std::ssize(rows_) == robot_->dofs() ? kDet + 1 : kDet;
    for (std::size_t i = several() ? 0 : count_; i < outputs_.size(); ++i) io.disable(outputs_[i]);
    if (!several()) io.disable(frames_.out);
  }

 private:
  class Analysis final : public Answer {
   public:
    explicit Analysis(const Analyze& verb) : verb_(verb), rows_(static_cast<int>(verb.rows_.size())) {}

    void write(Record& record, std::span<const double> J) override {
      if (auto why = Manipulability::check(J)) return record.fail(std::move(*why));
      if (verb_.several()) return write_frames(record, J);
      ellipsoid_.analyze(J, rows_);
      for (int i = 0; i < verb_.count_; ++i) {
        JsonWriter writer = record.writer(verb_.outputs_[i]);
        write_measure(Measure(i), writer);
      }
    }

   private:
    void write_frames(Record& record, std::span<const double> J) {
      const auto replaced = [](JsonView key) {
        return std::any_of(kMeasures.begin(), kMeasures.end(),
                           [&](const Field& field) { return key.says(field.name); });
      };
      verb_.frames_.merge(record, verb_.robot_.frames(), replaced, [&](JsonWriter& entry, int frame) {
        ellipsoid_.analyze(verb_.block(J, frame), rows_);
        for (int i = 0; i < verb_.count_; ++i) write_measure(Measure(i), entry.key(kMeasures[i].name));
      });
    }

    void write_measure(Measure measure, JsonWriter& writer) const {
      switch (measure) {
        case kSigma: writer.numbers(ellipsoid_.sigma()); break;
        case kAxes: writer.matrix(ellipsoid_.axes().entries, rows_); break;
        case kManipulability: writer.number(ellipsoid_.measure()); break;
        case kRank: writer.integer(ellipsoid_.rank()); break;
        case kSingular: writer.flag(ellipsoid_.singular()); break;
        case kCondition: writer.number_or_null(ellipsoid_.condition()); break;
        case kDet: writer.number(ellipsoid_.determinant()); break;
      }
    }

    const Analyze& verb_;
    int rows_;
    Manipulability ellipsoid_;
  };

  static std::vector<Out> declare(Interface& io) {
    std::vector<Out> outputs(kMeasures.size());
    std::transform(kMeasures.begin(), kMeasures.end(), outputs.begin(),
                   [&](const Field& field) { return io.writes(field); });
    return outputs;
  }
  std::unique_ptr<Answer> make_answer() const override { return std::make_unique<Analysis>(*this); }

  std::vector<Out> outputs_;
  FramesOutput frames_;
  int count_ = 0;
};

}  // namespace

VerbInfo analyze_verb() {
  return {
      "analyze",
      Kind::stateless,
      "How near a singularity the arm is, and its manipulability ellipsoid",
      "Rows in metres and rows in radians do not compare, so --rows x,y,z often says more.",
      {{"A straight elbow is singular", "rjac analyze -m reacher --q 30deg,0 --pretty"},
       {"How easily the tool moves in each direction", "rjac analyze -m ur5e --q home --rows x,y,z --only sigma,axes"}},
      make_verb<Analyze>};
}

}  // namespace rkit
