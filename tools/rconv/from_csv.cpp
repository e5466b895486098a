#include <unistd.h>

#include "base/log.hpp"
#include "bind/fields.hpp"
#include "bind/robot.hpp"
#include "csv_reader.hpp"
#include "verb/reader.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

bool is_own_list(std::string_view name) {
  return std::ranges::any_of(field::glossary(), [&](const Field& field) {
    return field.name == name && (field.shape == Shape::labelled || field.shape == Shape::vector);
  });
}

class FromCsv final : public Verb {
 public:
  explicit FromCsv(Interface& io) : robot_(io, Need::optional) {
    io.add(names_option("deg", "FIELD,...", "fields that are in degrees", options_.degrees));
    io.add(names_option("mm", "FIELD,...", "fields that are in millimetres", options_.millimetres));
    io.add(choice_option("separator", {"comma", "semicolon", "tab", "space", "bar"}, "what stands between cells",
                         separator_));
    io.add(choice_option("decimal", {"point", "comma"}, "the decimal mark; the other one groups thousands", decimal_));
    io.add({"header-line", "N", "the line that names the columns",
            count_option("", 1, 200, "", options_.dialect.header_line).set});
    io.add(names_option("columns", "A,B",
                        "names for the columns of a file that has no header, or in place of --header-line's",
                        options_.dialect.header));
    q_slot_ = io.keys.add("q");
  }

  void prepare(Interface& io) override {
    robot_.load(io);
    options_.joints = io.labels.names;
    options_.is_own_list = is_own_list;
    options_.renames = io.settings.renames;
    for (const auto& [name, mark] :
         {std::pair{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}}) {
      if (separator_ == name) options_.dialect.separator = mark;
    }
    if (!decimal_.empty()) options_.dialect.decimal = decimal_ == "point" ? '.' : ',';
  }

  void run(Session& session) override {
    std::vector<std::string> paths = session.io.settings.files;
    if (paths.empty()) {
      paths.emplace_back("-");
      if (isatty(0) != 0) log::note("reading CSV from the terminal; Ctrl-D ends it, and --help has examples");
    }
    Emitter out(session);
    for (const std::string& path : paths) {
      if (!out.stopped()) convert(path, session.io, out);
    }
  }

 private:
  void convert(const std::string& path, const Interface& io, Emitter& out) const {
    InputFile file(path);
    const auto feed = [&](Text& into) {
      out.flush();
      return file.read(into, kChunkBytes);
    };
    csv::Reader reader(feed, options_, file.name());
    Chunk chunk;
    chunk.file = &file.name();
    Record record(io);
    bool any = false, any_q = false;
    for (csv::RowRecord row; !out.stopped() && reader.next(row);) {
      chunk.text = row.failure ? "{}" : row.json.view();
      chunk.first_line = row.line;
      RecordReader(io, nullptr, chunk).next(record);
      if (row.failure) record.fail_unread(*row.failure, row.original);
      any |= !record.failed();
      any_q |= record.has_own(q_slot_);
      out.write(record);
    }
    out.flush();
    if (robot_ && any && !any_q) {
      log::warn(
          fmt::format("{}: no row has all the joints of {}, so there is no q; --joints chooses fewer, and "
                      "--rename FIELD=q takes a list as it is",
                      file.name(), robot_->name));
    }
  }

  Robot robot_;
  csv::Options options_;
  std::string separator_, decimal_;
  int q_slot_ = kNoSlot;
};

}  // namespace

VerbInfo from_csv_verb() {
  return {
      "from-csv",
      Kind::look_ahead,
      "turn a log or a spreadsheet into records",
      "The first 200 lines show the separator, the decimal mark and the header. Columns X_0, X_1... or X[0], X[1]... "
      "become the list X, and A.B an object; --rename acts after that. A unit in a header, such as [deg] or [mm], is "
      "converted and dropped. An empty cell is left out, but in one of rkit's own lists, such as q or pos, it is null "
      "in its place unless all are empty. Text stays text, also among numbers. A later header with the same names in "
      "another order is followed, with a warning. t comes from header.stamp, else time, __time or %time. With "
      "a model, columns named for its joints become q, and the joint states of rostopic echo -p, ros2 topic echo "
      "--csv and PlotJuggler become q, dq and tau.",
      {{"A spreadsheet with decimal commas and degrees",
        "printf 'time [ms];q_0 [deg];q_1 [deg]\\n8;22,5;90\\n' | rconv from-csv"},
       {"A log of UR's RTDE",
        "printf 'timestamp actual_q_0 actual_q_1\\n0.5 0.1 0.2\\n' | rconv from-csv --rename actual_q=q --rename "
        "timestamp=t"}},
      make_verb<FromCsv>};
}

}  // namespace rkit
