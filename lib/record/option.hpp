// Options are objects: each is a member of a verb's table, and holds its own value once the command line is parsed.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "record/joint_list.hpp"

namespace rkit {

class OptionTable;

/// What a shell should offer for an option's value.
enum class Offer : std::uint8_t { nothing, choices, files, models, frames, joints, poses, fields };

/// Where an option stands in the help.
enum class Group : std::uint8_t { verb, field, simulation, model, common };

/// What a verb makes of an option that it shares with others.
enum class Use : std::uint8_t {
  listed,
  idle,    ///< Accepted, so that one set of options serves a whole pipeline, but left out of the help. It warns.
  absent,  ///< Refused as unknown.
};

struct About {
  std::string name;  ///< Without dashes in front.
  std::string help;
  std::string_view placeholder = {};  ///< Each kind of option has a default; a flag has none.
  Offer offer = Offer::nothing;
  char letter = 0;
  Group group = Group::verb;
  Use use = Use::listed;
};

class Option {
 public:
  Option(const Option&) = delete;
  Option& operator=(const Option&) = delete;
  virtual ~Option() = default;

  const About& about() const { return about_; }
  const std::string& name() const { return about_.name; }
  bool takes_value() const { return !about_.placeholder.empty(); }
  /// Whether each of several uses counts, and not only the last.
  virtual bool repeats() const { return false; }
  virtual std::vector<std::string> choices() const { return {}; }

  /// Takes a value from the command line. Throws Fatal, naming the option, if it is bad.
  void take(std::string_view text);
  bool given() const { return given_; }

  /// Lists a shared option, with help that says what this verb makes of it.
  void list_as(std::string help) {
    about_.help = std::move(help);
    about_.use = Use::listed;
  }

  /// If the option was given, throws Fatal: "--NAME `reason`".
  void refuse(std::string_view reason) const;
  /// If the option was given, warns: "--NAME has no effect `when`".
  void warn_idle(std::string_view when) const;

 protected:
  Option(OptionTable& table, About about, std::string_view default_placeholder);
  About about_;

 private:
  virtual void parse(std::string_view text) = 0;

  bool given_ = false;
};

template <class T>
class ValueOption : public Option {
 public:
  /// The value that was given, or else the default.
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }

 protected:
  using Option::Option;
  T value_{};
};

class FlagOption final : public Option {
 public:
  FlagOption(OptionTable& table, About about) : Option(table, std::move(about), "") {}
  explicit operator bool() const { return given(); }

 private:
  void parse(std::string_view /*text*/) override {}
};

class TextOption final : public ValueOption<std::string> {
 public:
  TextOption(OptionTable& table, About about) : ValueOption(table, std::move(about), "TEXT") {}

 private:
  void parse(std::string_view text) override { value_ = text; }
};

/// Names with commas between them, which add up if the option is repeated.
class NamesOption final : public ValueOption<std::vector<std::string>> {
 public:
  NamesOption(OptionTable& table, About about) : ValueOption(table, std::move(about), "A,B") {}
  bool repeats() const override { return true; }

  /// The names, where a value that is one of `known` stays whole although it has commas.
  std::vector<std::string> among(const std::vector<std::string>& known) const;

 private:
  void parse(std::string_view text) override;

  std::vector<std::string> texts_;
};

class ChoiceOption final : public ValueOption<std::string> {
 public:
  ChoiceOption(OptionTable& table, About about, std::vector<std::string> choices, std::string_view by_default = {});
  std::vector<std::string> choices() const override { return choices_; }

  /// The value's place among the choices; -1 if it has none.
  int index() const;
  /// The value as an enumeration that is in the order of the choices.
  template <class Enum>
  Enum as() const {
    return static_cast<Enum>(index());
  }

 private:
  void parse(std::string_view text) override;

  std::vector<std::string> choices_;
};

/// The values that a numeric option may take. A fraction is at least 0 and below 1.
enum class Range : std::uint8_t { any, not_negative, positive, fraction };

/// Throws Fatal unless `value` is in the range.
double checked(double value, Range range);

class NumberOption : public ValueOption<double> {
 public:
  static constexpr double kNoDefault = std::numeric_limits<double>::quiet_NaN();

  /// `unit` is the SI unit of the value. A finite default is added to the help.
  NumberOption(OptionTable& table, About about, std::string_view unit, Range range, double by_default = kNoDefault);

 private:
  void parse(std::string_view text) override;

  std::string_view unit_;
  Range range_;
};

/// A whole number, held exactly.
class CountOption final : public ValueOption<long> {
 public:
  struct Bounds {
    long least, most;
  };
  CountOption(OptionTable& table, About about, Bounds bounds, long by_default = 0);

 private:
  void parse(std::string_view text) override;

  Bounds bounds_;
};

class NumbersOption final : public ValueOption<std::vector<double>> {
 public:
  /// `units` has the unit of each number, and its last serves for any more. `sizes` lists the counts allowed.
  NumbersOption(OptionTable& table, About about, std::vector<std::string_view> units, std::vector<int> sizes,
                Range range = Range::any);

 private:
  void parse(std::string_view text) override;

  std::vector<std::string_view> units_;
  std::vector<int> sizes_;
  Range range_;
};

/// One number for all the joints, or one for each.
class PerJointOption final : public ValueOption<std::vector<double>> {
 public:
  PerJointOption(OptionTable& table, About about, std::string_view unit, Range range);

  bool fits(std::size_t joints) const { return value_.size() <= 1 || value_.size() == joints; }
  /// Throws Fatal if the count or a unit does not fit the joints, where those are known.
  void check(const JointList& joints) const;
  /// "--NAME has 3 values".
  std::string describe() const;
  double of(std::size_t joint, double otherwise) const {
    if (value_.empty()) return otherwise;
    return value_[value_.size() == 1 ? 0 : joint];
  }

 private:
  void parse(std::string_view text) override;

  std::string_view unit_;
  Range range_;
  std::string text_;
};

/// An option with a syntax of its own. The function gets the text and the value so far, and throws Fatal.
template <class T>
class ParsedOption final : public ValueOption<T> {
 public:
  using Parse = void (*)(std::string_view text, T& value);
  ParsedOption(OptionTable& table, About about, Parse parse_text, bool may_repeat = false)
      : ValueOption<T>(table, std::move(about), "TEXT"), parse_(parse_text), repeats_(may_repeat) {}
  bool repeats() const override { return repeats_; }

 private:
  void parse(std::string_view text) override { parse_(text, this->value_); }

  Parse parse_;
  bool repeats_;
};

}  // namespace rkit
