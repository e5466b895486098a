#include "fields/scene.hpp"
#include "geometry/pair_rules.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kFirstLink = Field::text("a", "a link");
constexpr Field kSecondLink = Field::text("b", "one that comes later in the tree");
constexpr Field kChecked = Field::flag("checked", "whether the two are checked against each other");
constexpr Field kWhy = Field::text("why", "why they are not; null if they are");

struct PairsOptions : ModelOptions {
  PairsOptions() : ModelOptions(Runner::make, kUsesShapes) { may_write({kFirstLink, kSecondLink, kChecked, kWhy}); }
};

class Pairs final : public MakeVerb {
 public:
  Pairs(const PairsOptions& options, const LoadedModel& robot, Schema& schema)
      : model_(*robot),
        solids_(solids_of(model_, MeshLibrary(package_folders(options)), OnBadShape::refuse)),
        rules_(model_, solids_, FormLibrary()),
        a_(schema.writes(kFirstLink)),
        b_(schema.writes(kSecondLink)),
        checked_(schema.writes(kChecked)),
        why_(schema.writes(kWhy)) {}

 private:
  using Filters = std::vector<const ContactFilter*>;

  void make(Emitter& out) override {
    std::map<int, Filters> links;
    for (int frame = 0; frame < std::ssize(model_.frames); ++frame) {
      if (model_.frames[frame].is_link) links[frame] = {};
    }
    for (const LinkSolid& solid : solids_) links[solid.frame].push_back(&solid.filter);
    for (auto a = links.begin(); a != links.end(); ++a) {
      for (auto b = std::next(a); b != links.end() && !out.stopped(); ++b) {
        std::string_view why = rules_.why_not(a->first, b->first);
        if (why.empty()) why = why_no_shapes_meet(a->second, b->second);
        write(a->first, b->first, why, out);
      }
    }
  }

  static std::string_view why_no_shapes_meet(const Filters& of_a, const Filters& of_b) {
    if (of_a.empty()) return "a has no collision shape";
    if (of_b.empty()) return "b has no collision shape";
    for (const ContactFilter* a : of_a) {
      if (std::ranges::any_of(of_b, [&](const ContactFilter* b) { return a->admits(*b); })) return {};
    }
    return "disabled by the MJCF's contype and conaffinity";
  }

  void write(int a, int b, std::string_view why, Emitter& out) const {
    Record& record = out.fresh();
    record.writer(a_).string(model_.frames[a].name);
    record.writer(b_).string(model_.frames[b].name);
    record.writer(checked_).flag(why.empty());
    if (why.empty()) {
      record.writer(why_).raw("null");
    } else {
      record.writer(why_).string(why);
    }
    out.write(record);
  }

  const Model& model_;
  std::vector<LinkSolid> solids_;
  PairRules rules_;
  Out a_, b_, checked_, why_;
};

}  // namespace

VerbInfo pairs_verb() {
  return {.name = "pairs",
          .kind = Kind::source,
          .summary = "Which links are checked against each other, one record per pair",
          .details =
              "All are, but those that move as one, those that only one moving joint separates, and those that the "
              "model or its SRDF disables. Without an SRDF, so are those that touch in each of 1,000 fixed postures.",
          .examples = {{"What is left out, and why?", "rcollide pairs -m ur5e | grep false"}},
          .binder = binder<PairsOptions, Pairs>()};
}

}  // namespace rkit
