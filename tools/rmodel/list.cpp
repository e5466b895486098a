#include "drawing.hpp"
#include "formats/json_file.hpp"
#include "formats/load.hpp"
#include "model/model.hpp"
#include "record/table.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kBuiltInName = Field::text("name", "what -m takes");
constexpr Field kJointCount = Field::number("joints", "", "how many numbers q has");
constexpr Field kDescription = Field::text("description", "what the robot is");

struct ListOptions : CommonOptions {
  ListOptions() : CommonOptions(Runner::make) { may_write({kBuiltInName, kJointCount, kDescription}); }
};

std::string description_of(const std::string& name) {
  return JsonFile(ModelFile(built_in_path(name))).root()["description"].string();
}

int joint_count_of(const std::string& name) { return compile(load_description(name)).size(); }

class List final : public MakeVerb {
 public:
  List(const ListOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : draws_(draws_table(options)),
        name_(schema.writes(kBuiltInName)),
        joints_(schema.writes(kJointCount)),
        description_(schema.writes(kDescription)) {
    options.precision.warn_idle("on this list, whose numbers are whole");
    options.units.warn_idle("on this list, which has no angles or lengths; --pretty draws the table");
  }

 private:
  void make(Emitter& out) override {
    if (draws_) return write_table(out);
    for (const std::string& name : built_in_names()) {
      Record& record = out.fresh();
      record.writer(name_).string(name);
      record.writer(joints_).integer(joint_count_of(name));
      record.writer(description_).string(description_of(name));
      out.write(record);
    }
  }

  static void write_table(Emitter& out) {
    Table table{{"name", "description", "joints"}};
    for (const std::string& name : built_in_names()) {
      table.push_back({name, description_of(name), std::to_string(joint_count_of(name))});
    }
    table.push_back({"planar:L1,L2,...", "Rods of these lengths and 1 kg each in a vertical plane", "any"});
    for (const std::string& line : align(table, 2)) out.write_text(line + '\n');
  }

  bool draws_;
  Out name_, joints_, description_;
};

}  // namespace

VerbInfo list_verb() {
  return {.name = "list",
          .kind = Kind::source,
          .summary = "The built-in models, one record per model",
          .details = "-m also takes planar:L1,L2,... for an arm of any lengths.",
          .examples = {{"Which robots are built in?", "rmodel list --pretty"}},
          .binder = binder<ListOptions, List>()};
}

}  // namespace rkit
