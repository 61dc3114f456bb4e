#include "tests/runtime/classfile/class_builder.hpp"

namespace heddle::classfile {

Data table(const std::vector<Data>& entries) {
  Data result = u2(std::ssize(entries));
  for (const Data& entry : entries) result += entry;
  return result;
}

Data ClassBuilder::constant(Tag tag, const Data& content) {
  const Data entry = {static_cast<int>(tag), content};
  const auto [known, added] = indices_.emplace(entry.bytes, pool_size_);
  if (added) {
    pool_ += entry;
    pool_size_ += tag == Tag::Long || tag == Tag::Double ? 2 : 1;
  }
  return u2(known->second);
}

Data ClassBuilder::utf8(std::string_view text) {
  Data content = u2(std::ssize(text));
  for (const char c : text) content += c;
  return constant(Tag::Utf8, content);
}

Data ClassBuilder::name_and_type(std::string_view member, std::string_view descriptor) {
  return constant(Tag::NameAndType, {utf8(member), utf8(descriptor)});
}

Data ClassBuilder::member_ref(Tag tag, std::string_view owner, std::string_view member, std::string_view descriptor) {
  return constant(tag, {class_ref(owner), name_and_type(member, descriptor)});
}

Data ClassBuilder::ref(std::string_view owner, std::string_view member, std::string_view descriptor) {
  return member_ref(descriptor.starts_with('(') ? Tag::Methodref : Tag::Fieldref, owner, member, descriptor);
}

Data ClassBuilder::attribute(std::string_view attribute_name, const Data& content) {
  return {utf8(attribute_name), u4(std::ssize(content.bytes)), content};
}

void ClassBuilder::add_field(uint16_t flags, std::string_view field, std::string_view descriptor,
                             const std::vector<Data>& field_attributes) {
  fields_.push_back({u2(flags), utf8(field), utf8(descriptor), table(field_attributes)});
}

void ClassBuilder::add_method(const MethodSpec& method) {
  std::vector<Data> all = method.attributes;
  if (!method.code.bytes.empty()) {
    Data handlers = u2(std::ssize(method.handlers));
    for (const ExceptionHandler& handler : method.handlers) {
      handlers += {u2(handler.start_bci), u2(handler.end_bci), u2(handler.handler_bci), u2(handler.catch_type)};
    }
    all.push_back(attribute("Code", {u2(method.max_stack), u2(method.max_locals), u4(std::ssize(method.code.bytes)),
                                     method.code, handlers, table(method.code_attributes)}));
  }
  methods_.push_back({u2(method.access), utf8(method.name), utf8(method.descriptor), table(all)});
}

std::vector<uint8_t> ClassBuilder::build() {
  const Data names = {class_ref(name), super_name.empty() ? u2(0) : class_ref(super_name)};
  const Data header = {u4(0xcafebabe), u2(minor_version), u2(major_version), u2(pool_size_), pool_, u2(access), names};
  return Data{header, table(interfaces), table(fields_), table(methods_), table(attributes)}.bytes;
}

const ClassFile& ClassBuilder::read(const ReadOptions& options) {
  built_ = build();
  return read_class(built_, arena_, options);
}

}  // namespace heddle::classfile
