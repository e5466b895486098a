#include <map>

#include "base/strings.hpp"
#include "csv_cell.hpp"
#include "csv_names.hpp"
#include "csv_rows.hpp"
#include "verb/reader.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr int kMostLevels = 12;

// What one field looks like over all the records. One whose form changes is a single column, of JSON where need be.
struct Form {
  std::string name;
  bool list = false, object = false, whole = false, has_number = false;
  std::vector<Form> children;
  std::map<std::string, std::size_t, std::less<>> places;
  std::size_t column = 0;

  bool is_column() const { return whole || list == object; }

  void learn(JsonView value, int level) {
    if (value.is_null()) return;
    whole |= !value.front() || level == kMostLevels;
    has_number |= !value.is_string() && value.number();
    list |= value.is_array();
    object |= value.is_object();
    if (!is_column()) learn_children(value, level);
  }

  void learn_children(JsonView value, int level) {
    std::size_t index = 0;
    for (const auto& [key, item] : value) {
      const std::size_t place = key ? places.try_emplace(key.string(), children.size()).first->second : index++;
      if (place == csv::kMaxColumns) fatal("the records need more than {} columns; choose fields with --only", place);
      if (place == children.size())
        children.emplace_back().name = key ? csv::escape_key(key.string()) : std::to_string(place);
      children[place].learn(item, level + 1);
    }
  }

  void name_children(const std::string& prefix, std::vector<std::string>& header) {
    for (Form& child : children) {
      const std::string path = prefix + child.name;
      child.column = header.size();
      if (child.is_column()) {
        const bool would_be_t = child.has_number && csv::is_read_as_time(path) && !places.contains("t");
        const bool would_be_renamed = would_be_t || csv::usual_name(path) != path;
        header.push_back(csv::guard(would_be_renamed ? "\\" + path : path));
      } else {
        child.name_children(path + (child.list ? "_" : "."), header);
      }
    }
  }

  void fill(JsonView value, std::vector<std::string>& cells) const {
    std::size_t index = 0;
    for (const auto& [key, item] : value) {
      const Form& child = children[key ? places.find(key.string())->second : index++];
      if (child.is_column()) {
        cells[child.column] = item.is_string() ? csv::guard(item.string()) : std::string(item.text());
      } else {
        child.fill(item, cells);
      }
    }
  }
};

// Other separators are quoted too, so that no reader takes them for this file's.
std::string row_text(const std::vector<std::string>& cells) {
  std::string row;
  for (const std::string& cell : cells) {
    if (cell.find_first_of(",\"\r\n;\t|# ") == std::string::npos) {
      row += cell;
    } else {
      row += '"';
      for (const char c : cell) row.append(c == '"' ? 2 : 1, c);
      row += '"';
    }
    row += ',';
  }
  row.back() = '\n';
  return row;
}

class ToCsv final : public Verb {
 public:
  explicit ToCsv(Interface& /*io*/) {}
  void prepare(Interface& io) override { io.refuse("pretty", "does not apply to CSV"); }

  void run(Session& session) override {
    Emitter out(session);
    Text lines;
    Record record(session.io);
    for (Chunk chunk; !out.stopped() && session.source().next(chunk);) {
      for (RecordReader reader(session.io, nullptr, chunk); reader.next(record);) out.divert(record, lines);
      if (!out.stopped()) out.flush();
    }
    lines.seal();
    if (out.stopped()) out.set_capacity(std::string_view::npos);  // The next flush is the last.
    write_table(lines.view(), out);
    out.flush();
  }

 private:
  static void write_table(std::string_view lines, Emitter& out) {
    const auto for_each_record = [&](auto visit) {
      for (std::size_t at = 0, end = 0; at < lines.size(); at = end + 1) {
        end = lines.find('\n', at);
        visit(JsonView(lines.substr(at, end - at)));
      }
    };
    Form root;
    for_each_record([&](JsonView record) { root.learn_children(record, 0); });
    std::vector<std::string> cells;
    root.name_children("", cells);
    if (cells.empty()) return;
    out.write_text(row_text(cells));
    for_each_record([&](JsonView record) {
      for (std::string& cell : cells) cell.clear();
      root.fill(record, cells);
      out.write_text(row_text(cells));
    });
  }
};

}  // namespace

VerbInfo to_csv_verb() {
  return {
      "to-csv",
      Kind::batch,
      "turn records into a table for a spreadsheet",
      "Every field of any record gets columns, such as q_0 and frames.FL.pos_0. A field that is a list in one record "
      "and something else in another is one column of JSON. Text that a spreadsheet would run, or take for a number, "
      "gets a ' in front. from-csv undoes all of this.",
      {{"A pose as a table", "rfk -m ur5e --q home | rconv to-csv"}},
      make_verb<ToCsv>};
}

}  // namespace rkit
