#include "formats/json_file.hpp"
#include "formats/load.hpp"
#include "model/model.hpp"
#include "verb/pretty.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class List final : public MakeVerb {
 public:
  explicit List(Interface& io)
      : settings_(io.settings),
        name_(io.writes({"name", Shape::text, "", "what -m takes"})),
        joints_(io.writes({"joints", Shape::number, "", "how many numbers q has"})),
        description_(io.writes({"description", Shape::text, "", "what the robot is"})) {}

 private:
  void make(Emitter& out) override {
    Table table{{"name", "description", "joints"}};
    for (const std::string& name : built_in_names()) {
      const std::string description = JsonFile(ModelFile(built_in_path(name))).root()["description"].string();
      const int joints = compile(load_description(name)).size();
      table.push_back({name, description, std::to_string(joints)});
      if (draws_table()) continue;
      Record& record = out.fresh();
      record.writer(name_).string(name);
      record.writer(joints_).integer(joints);
      record.writer(description_).string(description);
      out.write(record);
    }
    if (!draws_table()) return;
    table.push_back({"planar:L1,L2,...", "Rods of these lengths and 1 kg each in a vertical plane", "any"});
    for (const std::string& line : align(table, 2)) out.write_text(line + '\n');
  }

  bool draws_table() const { return settings_.pretty && settings_.only.empty(); }

  const Settings& settings_;
  Out name_, joints_, description_;
};

}  // namespace

VerbInfo list_verb() {
  return {"list",
          Kind::source,
          "The built-in models, a record each",
          "-m also takes planar:L1,L2,... for an arm of any lengths.",
          {{"Which robots are built in?", "rmodel list --pretty"}},
          make_verb<List>};
}

}  // namespace rkit
