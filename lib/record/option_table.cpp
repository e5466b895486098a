#include "record/option_table.hpp"

#include <algorithm>

namespace rkit {
namespace {

std::string_view placeholder_of(const Field& field) {
  switch (field.type) {
    case Type::number: return "X";
    case Type::flag: return "BOOL";
    case Type::text: return "TEXT";
    case Type::vector:
    case Type::per_joint: return "LIST";
    case Type::matrix: return "MATRIX";
    case Type::json: break;
  }
  return "JSON";
}

About about_field(const Field& field, Use use) {
  return {.name = option_name(field.name),
          .help = std::string(field.meaning),
          .offer = field.is(kPosture) ? Offer::poses : Offer::nothing,
          .group = Group::field,
          .use = use};
}

}  // namespace

std::string option_name(std::string_view field_name) {
  std::string name(field_name);
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

FieldOption::FieldOption(OptionTable& table, const Field& its_field, Need its_need, Use use)
    : ValueOption(table, about_field(its_field, use), placeholder_of(its_field)), field(its_field), need(its_need) {}

void OptionTable::may_read(const Field& field, Need need) {
  if (find_input(field.name) != nullptr) return;
  const bool name_is_taken = find(option_name(field.name)) != nullptr;
  inputs_.emplace_back(*this, field, need, name_is_taken ? Use::absent : Use::listed);
}

void OptionTable::may_read(const std::vector<Field>& fields, Need need) {
  for (const Field& field : fields) may_read(field, &field == &fields.front() ? need : Need::optional);
}

Option* OptionTable::find(std::string_view name) const {
  const auto found = std::find_if(options_.begin(), options_.end(), [&](Option* each) { return each->name() == name; });
  return found == options_.end() ? nullptr : *found;
}

const FieldOption* OptionTable::find_input(std::string_view name) const {
  for (const FieldOption& input : inputs_) {
    if (input.field.name == name) return &input;
  }
  return nullptr;
}

bool OptionTable::gives(const Field& field) const {
  const FieldOption* input = find_input(field.name);
  return input != nullptr && input->given();
}

void OptionTable::refuse(const std::vector<Field>& fields, std::string_view reason) const {
  for (const Field& field : fields) {
    if (const FieldOption* input = find_input(field.name)) input->refuse(reason);
  }
}

}  // namespace rkit
