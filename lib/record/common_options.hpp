// The options that every verb has. A verb's table derives from this one, or from ModelOptions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "record/option_table.hpp"
#include "record/rename.hpp"

namespace rkit {

/// Which runner a verb has.
enum class Runner : std::uint8_t {
  map,      ///< Each record by itself.
  scan,     ///< Episodes, side by side.
  reduce,   ///< All the records, on one thread.
  convert,  ///< Another format, on one thread.
  make,     ///< No records are read.
};

/// What a verb writes.
enum class Produces : std::uint8_t {
  records,
  read_records,  ///< Records as they were read, with nothing computed.
  table,
  text,
  picture,
  report,  ///< A few lines about whole files.
};

/// To which fields --pretty gives joint names and units. With --units it is all that are known.
enum class Labelling : std::uint8_t { none, own_fields, catalogue };

enum class OnError : std::uint8_t { mark, skip, stop };

struct CommonOptions : OptionTable {
  /// The runner and what the verb produces tell which of these options the verb uses.
  explicit CommonOptions(Runner runner, Produces produces = Produces::records);

  /// Takes the words of the command line that are no options.
  virtual void take_words(std::vector<std::string> words) { files = std::move(words); }
  virtual Labelling labelling() const { return Labelling::own_fields; }

  /// --pretty, which --units implies for records.
  bool is_pretty() const { return pretty.given() || (units.given() && writes_records_); }

  std::vector<std::string> files;
  ParsedOption<std::vector<Rename>> rename;
  TextOption suffix;
  NamesOption only;
  CountOption precision;  ///< 0 for all the digits.
  FlagOption pretty;
  ParsedOption<DisplayUnits> units;
  TextOption output;
  CountOption threads;  ///< 0 for all cores.
  ChoiceOption on_error;
  FlagOption progress, verbose, quiet;

 private:
  bool writes_records_;
};

}  // namespace rkit
