// The scanner accepts a line just when nlohmann-json does, and whatever is read, only valid JSON comes out.
#include "stream/scanner.hpp"

#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "as_text.hpp"
#include "fields/payload.hpp"
#include "fields/wrench.hpp"
#include "record/reader.hpp"

namespace rkit {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void compare_with_oracle(const Text& line) {
  const std::string_view text = line.view();
  if (!text.starts_with('{') || !text.ends_with('}') ||
      text.find_first_of(std::string_view("\n\0", 2)) != std::string_view::npos)
    return;
  KeyTable keys;
  keys.numeric.set(keys.add("q"));
  ScannedObject object;
  const ScanResult scan = scan_object(line.data(), keys, object);
  const bool accepted = scan.problem == nullptr && scan.at == line.end();
  nlohmann::json oracle;
  try {
    oracle = nlohmann::json::parse(text);
  } catch (const nlohmann::json::out_of_range&) {
    return;  // A number past a double's range is valid JSON, and is passed on.
  } catch (const nlohmann::json::parse_error&) {
    return require(!accepted);
  }
  require(accepted || scan.too_deep);
  if (!accepted) return;
  require(object.members.size() == oracle.size());
  for (const Member& member : object.members) {
    const nlohmann::json& value =
        oracle.at(JsonView({line.data() + member.begin, member.key_end - member.begin}).string());
    require(nlohmann::json::parse(member.raw_value(line.data())) == value);
    for (int i = 0; i < member.count; ++i)
      require(object.numbers[member.first_number + i] == (value.is_array() ? value[i] : value).get<double>());
  }
}

struct EveryFieldOptions : ModelOptions {
  EveryFieldOptions() : ModelOptions(Runner::map, kUsesDynamics) {
    may_read(PostureInput::fields(), Need::main);
    may_read(field::payload);
    may_read(LoadsInput::fields());
    model.take("planar:1,1");
  }
};

// What a verb with every kind of field reads.
struct EveryField {
  EveryFieldOptions options;
  LoadedModel robot{options};
  Schema schema{options, robot.joint_list(), {field::find, field::find_related, field::are_rivals}};
  PostureInput posture{schema};
  PayloadInput payload{schema, robot};
  LoadsInput wrench{schema, robot};
  Frames<PoseInput> frames{schema};
};

void read_as_stream(std::string_view text) {
  static const EveryField verb;
  const Chunk chunk{Text(text)};
  Record record(verb.schema);
  Masses<double> masses(*verb.robot);
  LoadTorques loads(*verb.robot, verb.posture, verb.wrench);
  for (RecordReader reader(chunk, nullptr); reader.next(record);) {
    if (record.failed()) continue;
    require(record.numbers(verb.posture.q).size() == 2);
    require(!record.has(verb.frames.in()) || is_json(record.json(verb.frames.in()).text()));
    verb.posture.base.read(record);
    verb.payload.load(record, masses);
    loads(record);
    verb.frames.for_each(record, [](JsonView /*name*/, const PoseParts& /*pose*/) {});
  }
}

}  // namespace
}  // namespace rkit

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = as_text(data, size);
  rkit::compare_with_oracle(rkit::Text(text));
  rkit::read_as_stream(text);
  return 0;
}
