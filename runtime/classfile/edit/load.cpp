#include <algorithm>
#include <unordered_set>

#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/edit/model_loader.hpp"
#include "runtime/classfile/edit/pool_builder.hpp"

namespace heddle::classfile {
namespace {

size_t stored_size(Attributes attributes) {
  size_t size = 2;
  for (const Attribute& attribute : attributes) size += 6 + attribute.bytes.size();
  return size;
}

/// The file from the class's flags on. The reader has tidied all flags, so they are read again as they were written.
Bytes after_pool(const ClassFile& file) {
  size_t size = 12 + 2 * file.interfaces.size() + stored_size(file.attributes);
  for (const auto members : {file.fields, file.methods}) {
    for (const Member& member : members) size += 6 + stored_size(member.attributes);
  }
  return file.bytes.last(size);
}

bool may_refer_to_pool(const RawAttribute& attribute) {
  // Scala marks every class with this, which holds only its own version.
  if (attribute.name == "ScalaSig") return false;
  return attribute.bytes.size() >= 2 && attribute.bytes.find_first_not_of('\0') != std::string::npos;
}

/// Whether an attribute with no rows says something that its absence does not.
bool matters_when_empty(std::string_view name) {
  return name == "PermittedSubclasses" || name == "MethodParameters" || name.ends_with("ParameterAnnotations");
}

}  // namespace

Constant constant_at(const ConstantPool& pool, uint16_t index) {
  Constant result{.tag = pool.tag(index)};
  const auto name_from = [&](uint16_t name_and_type) {
    result.name = pool.name_and_type(name_and_type).name;
    result.descriptor = pool.name_and_type(name_and_type).descriptor;
  };
  switch (result.tag) {
    case Tag::Utf8: result.name = pool.utf8(index); break;
    case Tag::Integer:
    case Tag::Float: result.bits = static_cast<uint32_t>(pool.integer(index)); break;
    case Tag::Long:
    case Tag::Double: result.bits = pool.long_value(index); break;
    case Tag::NameAndType: name_from(index); break;
    case Tag::MethodHandle:
      result.handle_kind = pool.method_handle(index).kind;
      index = pool.method_handle(index).member_index;
      result.member_tag = pool.tag(index);
      [[fallthrough]];
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
      result.owner = pool.class_name(pool.first_u2(index));
      name_from(pool.second_u2(index));
      break;
    case Tag::Dynamic:
    case Tag::InvokeDynamic:
      result.owner = 'B' + std::to_string(pool.first_u2(index));
      name_from(pool.second_u2(index));
      break;
    default: result.name = pool.utf8(pool.first_u2(index)); break;
  }
  return result;
}

void ModelLoader::spend(size_t bytes) {
  spent_ += bytes;
  if (spent_ > kMaxModelBytes) throw AssemblyError({}, "the class is too large: spelled out, it passes 256 MB");
}

Constant ModelLoader::mention(uint16_t index) {
  require(file_.pool.tag(index) != Tag::Unusable);
  mentions_.push_back(index);
  Constant constant = constant_at(file_.pool, index);
  spend(sizeof constant + constant.owner.size() + constant.name.size() + constant.descriptor.size());
  return constant;
}

Constant ModelLoader::mention(uint16_t index, Tag tag) {
  require(file_.pool.tag(index) == tag);
  return mention(index);
}

ClassDef ModelLoader::load() {
  ByteReader in(after_pool(file_));
  ClassDef result{file_.major_version, file_.minor_version, in.u2(), mention(file_.this_class).name, {}};
  if (file_.super_class != 0) result.super_name = mention(file_.super_class).name;
  for (const uint16_t index : file_.interfaces) result.interfaces.push_back(mention(index).name);
  in.skip(6 + 2 * file_.interfaces.size());
  result.fields = load_members(file_.fields, Place::Field, in);
  result.methods = load_members(file_.methods, Place::Method, in);

  const auto special = [&](const Attribute& attribute, std::string_view name) -> std::optional<Taken> {
    if (attribute.kind == AttributeKind::BootstrapMethods) {
      result.bootstraps = load_bootstraps();
      require(!result.bootstraps.empty());
      return Taken::AsBootstraps;
    }
    if (name != "Record") return std::nullopt;
    result.components = load_components(attribute.bytes);
    return Taken::AsFramesOrRecord;
  };
  result.attributes = load_attributes(file_.attributes, Place::Class, special);
  if (options_.exact || options_.keep_pool || needs_pool_) keep_pool(result);
  return result;
}

std::vector<MemberDef> ModelLoader::load_members(std::span<const Member> members, Place place, ByteReader& in) {
  std::vector<MemberDef> result;
  result.reserve(in.u2());
  for (const Member& member : members) {
    MemberDef definition{in.u2(), mention(member.name_index).name, mention(member.descriptor_index).name};
    in.skip(4 + stored_size(member.attributes));
    const auto special = [&](const Attribute& attribute, std::string_view /*name*/) -> std::optional<Taken> {
      if (attribute.kind != AttributeKind::Code) return std::nullopt;
      definition.body = load_body(*member.code);
      return Taken::AsCode;
    };
    definition.attributes = load_attributes(member.attributes, place, special);
    result.push_back(std::move(definition));
  }
  return result;
}

AttributeSet ModelLoader::load_attributes(Attributes attributes, Place place, const Special& special) {
  AttributeSet result;
  std::vector<Taken> taken;
  std::unordered_set<std::string_view> seen;
  for (const Attribute& attribute : attributes) {
    const std::string_view name = file_.pool.utf8(attribute.name_index);
    result.order.push_back(mention(attribute.name_index).name);
    // Saving joins the rows of tables that have one name, which keeps the meaning only of those about code.
    const bool may_take = seen.insert(name).second || (place == Place::Code && !options_.exact);
    const size_t mentions_before = mentions_.size();
    const size_t directives_before = result.directives.size();
    std::optional<Taken> how;
    try {
      if (may_take && special) how = special(attribute, name);
      if (const auto layouts = find_layouts(name, place); may_take && !how && !layouts.empty()) {
        const bool has_rows = load_directives(layouts, attribute.bytes, result.directives);
        if (has_rows || !(options_.exact || matters_when_empty(name))) how = Taken::AsDirectives;
      }
    } catch (const FormatError&) {
      mentions_.resize(mentions_before);
      result.directives.resize(directives_before);
    }
    if (place != Place::Code) boundaries_.clear();  // Outside code there is nothing to label.
    taken.push_back(how.value_or(Taken::Raw));
    if (how) continue;
    result.raw.push_back({std::string(name), std::string(as_text(attribute.bytes))});
    needs_pool_ |= may_refer_to_pool(result.raw.back());
  }
  if (!options_.exact || std::is_sorted(taken.begin(), taken.end())) result.order.clear();
  return result;
}

bool ModelLoader::load_directives(std::span<const Layout> layouts, Bytes bytes, std::vector<Directive>& directives) {
  const size_t before = directives.size();
  ByteReader in(bytes);
  for (const Layout& layout : layouts) {
    int rows = 1;
    if (layout.rows != Layout::Rows::One) rows = layout.rows == Layout::Rows::CountedInU1 ? in.u1() : in.u2();
    for (; rows > 0; --rows) directives.push_back({std::string(layout.directive), load_row(layout.parts, in, 0)});
  }
  require(in.at_end());
  return directives.size() > before;
}

std::vector<Value> ModelLoader::load_row(std::span<const Part> parts, ByteReader& in, int depth) {
  using Kind = Part::Kind;
  require(depth <= kMaxValueNesting);
  spend((parts.size() + 1) * sizeof(Value));
  std::vector<Value> row(parts.size());
  uint32_t start = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    Value& value = row[i];
    switch (part.kind) {
      case Kind::U1: value.number = in.u1(); break;
      case Kind::U2:
      case Kind::Flags: value.number = in.u2(); break;
      case Kind::Zero: require(in.u1() == 0); break;
      case Kind::Constant:
      case Kind::Quoted:
      case Kind::Boolean: {
        const uint16_t index = in.u2();
        if (index == 0 && part.optional) break;
        const Tag found = file_.pool.tag(index);
        const bool is_literal = (found >= Tag::Integer && found <= Tag::Double) || found == Tag::String;
        value.constant = mention(index, part.tag == Tag::Unusable && is_literal ? found : part.tag);
        break;
      }
      case Kind::Label: value.text = label_at(start = in.u2()); break;
      case Kind::End: value.text = label_at(start + in.u2()); break;
      case Kind::Rest: value.text = as_text(in.bytes(in.remaining())); break;
      case Kind::List:
      case Kind::ShortList:
        for (int count = part.kind == Kind::List ? in.u2() : in.u1(); count > 0; --count) {
          value.items.push_back({.items = load_row(part.parts, in, depth + 1)});
        }
        break;
      case Kind::Choice: {
        value.number = in.u1();
        const Alternative* chosen = part.alternative(value.number);
        require(chosen != nullptr);
        value.items = load_row(chosen->parts, in, depth);
        break;
      }
    }
  }
  return row;
}

std::vector<MemberDef> ModelLoader::load_components(Bytes bytes) {
  ByteReader in(bytes);
  std::vector<MemberDef> result;
  for (int count = in.u2(); count > 0; --count) {
    result.push_back({0, mention(in.u2(), Tag::Utf8).name, mention(in.u2(), Tag::Utf8).name});
    result.back().attributes = load_attributes(read_component_attributes(in, file_), Place::RecordComponent);
  }
  require(in.at_end());
  return result;
}

std::vector<Bootstrap> ModelLoader::load_bootstraps() {
  std::vector<Bootstrap> result;
  for (const BootstrapMethod& method : bootstrap_methods(file_)) {
    Bootstrap bootstrap{'B' + std::to_string(result.size()), mention(method.method_handle)};
    for (const uint16_t argument : method.arguments) bootstrap.arguments.push_back(mention(argument));
    result.push_back(std::move(bootstrap));
  }
  return result;
}

void ModelLoader::keep_pool(ClassDef& definition) {
  const ConstantPool& pool = file_.pool;
  const size_t mention_count = mentions_.size();
  std::vector<size_t> entry_of(pool.size());
  for (size_t i = 1; i < pool.size(); i += pool_slots(pool.tag(i))) {
    entry_of[i] = definition.pool.size();
    PoolEntry& entry = definition.pool.emplace_back(PoolEntry{mention(i)});
    if (pool.tag(i) == Tag::MethodHandle) {
      entry.first = static_cast<uint8_t>(pool.method_handle(i).kind);
      entry.second = pool.method_handle(i).member_index;
    } else if (const int fields = field_count(pool.tag(i)); fields > 0) {
      entry.first = pool.first_u2(i);
      if (fields == 2) entry.second = pool.second_u2(i);
    }
  }
  if (!options_.exact) return;

  const PoolBuilder builder(definition);
  std::vector<uint32_t> counts(pool.size());
  for (const uint16_t index : std::span(mentions_).first(mention_count)) {
    const uint16_t original = builder.original_of(index);
    ++counts[original];
    if (index != original) definition.pool[entry_of[index]].uses.push_back(counts[original]);
  }
}

const ClassFile& read_any_class(Bytes bytes, std::pmr::memory_resource& arena) {
  ByteReader header(bytes);
  header.skip(6);
  return read_class(bytes, arena, {.max_major_version = header.u2(), .enable_preview = true, .allow_module = true});
}

ClassDef load_class(const ClassFile& file, const LoadOptions& options) { return ModelLoader(file, options).load(); }

ClassDef load_class(Bytes bytes, const LoadOptions& options) {
  std::pmr::monotonic_buffer_resource arena;
  return load_class(read_any_class(bytes, arena), options);
}

}  // namespace heddle::classfile
