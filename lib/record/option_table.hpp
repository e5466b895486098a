// A verb's table: its options, and the fields that it may read and write. The help, the manual, the completions and
// the parsing of the command line all come from it.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "record/field.hpp"
#include "record/option.hpp"

namespace rkit {

/// An input field as an option: --base-pos gives base_pos. Its text is converted once the joints are known.
class FieldOption final : public ValueOption<std::string> {
 public:
  FieldOption(OptionTable& table, const Field& its_field, Need its_need, Use use);

  const Field field;
  const Need need;

 private:
  void parse(std::string_view text) override { value_ = text; }
};

class OptionTable {
 public:
  OptionTable() = default;
  OptionTable(const OptionTable&) = delete;
  OptionTable& operator=(const OptionTable&) = delete;
  virtual ~OptionTable() = default;

  // A table's constructor lists the fields for the help, and so makes each input an option. A record that is made of
  // options has its fields in this order. The verb's constructor then asks the Schema for those that apply.
  void may_read(const Field& field, Need need = Need::optional);
  /// A family such as a pose. `need` is that of its first field.
  void may_read(const std::vector<Field>& fields, Need need = Need::optional);
  void may_write(const Field& field) { outputs_.push_back(field); }
  void may_write(const std::vector<Field>& fields) { outputs_.insert(outputs_.end(), fields.begin(), fields.end()); }

  /// Whether an option that is not listed may give a field that the user chose, as --delta-x does for --fields x.
  virtual bool may_choose(std::string_view /*field_name*/) const { return false; }

  const std::vector<Option*>& options() const { return options_; }
  Option* find(std::string_view name) const;
  const std::deque<FieldOption>& inputs() const { return inputs_; }
  const std::vector<Field>& outputs() const { return outputs_; }
  /// The listed input of that name, or null.
  const FieldOption* find_input(std::string_view name) const;

  /// Whether the field was given as an option.
  bool gives(const Field& field) const;
  /// If any of the fields was given as an option, throws Fatal: "--NAME `reason`".
  void refuse(const std::vector<Field>& fields, std::string_view reason) const;

 private:
  friend class Option;
  void add(Option& option) { options_.push_back(&option); }

  std::vector<Option*> options_;
  std::deque<FieldOption> inputs_;
  std::vector<Field> outputs_;
};

/// "base-pos" for base_pos.
std::string option_name(std::string_view field_name);

}  // namespace rkit
