// Reads the structure of a class file. What it means is checked in the files behind format_checks.hpp.

#include <fmt/core.h>

#include "runtime/classfile/arena.hpp"
#include "runtime/classfile/attribute_kinds.hpp"
#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/format_checks.hpp"
#include "runtime/classfile/limits.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

constexpr uint32_t kMagic = 0xcafebabe;
constexpr uint16_t kPreviewMinorVersion = 0xffff;

class Reader {
 public:
  Reader(Bytes bytes, std::pmr::memory_resource& arena, const ReadOptions& options)
      : in_(bytes), arena_(arena), options_(options) {
    file_.bytes = bytes;
    file_.name = options.expected_name;
  }

  const ClassFile& read() {
    if (file_.bytes.size() > kMaxClassFileBytes) {
      reject(file_, fmt::format("More than the limit of {} MiB", kMaxClassFileBytes >> 20));
    }
    read_version();
    read_constant_pool();
    read_class_flags();
    if (!options_.trusted) check_constant_pool(file_);
    read_class_names();
    file_.fields = read_members(Place::Field);
    file_.methods = read_members(Place::Method);
    file_.attributes = read_attributes(in_, (file_.access & kAccModule) != 0 ? Place::Module : Place::Class);
    file_.access |= synthetic_flag(file_.attributes);
    if (!in_.at_end()) throw FormatError(fmt::format("Extra bytes at the end of class file {}", file_.name));
    if (!options_.trusted) {
      check_declarations(file_);
      check_attributes(file_);
    }
    return *copy_to<ClassFile>(arena_, {&file_, 1});
  }

 private:
  /// Reads a count and makes room, unless the rest of the input is too short for that many.
  template <typename T>
  std::span<T> read_table_size(ByteReader& in, size_t least_bytes_each) {
    const size_t count = in.u2();
    ByteReader(in).skip(count * least_bytes_each);
    return allocate<T>(arena_, count);
  }

  static uint16_t synthetic_flag(Attributes attributes) {
    return find_attribute(attributes, AttributeKind::Synthetic) != nullptr ? kAccSynthetic : 0;
  }

  void read_version() {
    const uint32_t magic = in_.u4();
    const uint16_t minor = file_.minor_version = in_.u2();
    const uint16_t major = file_.major_version = in_.u2();
    if (magic != kMagic) reject(file_, fmt::format("Incompatible magic value {}", magic));

    const uint16_t newest = options_.max_major_version;
    const auto subject = [&] { return fmt::format("{} (class file version {}.{})", file_.name, major, minor); };
    if (major < kOldestMajorVersion)
      throw UnsupportedVersion(subject() + " was compiled with an invalid major version");
    if (major > newest) {
      throw UnsupportedVersion(
          fmt::format("{} has been compiled by a more recent version of the Java Runtime (class file version {}.{}), "
                      "this version of the Java Runtime only recognizes class file versions up to {}.0",
                      file_.name, major, minor, newest));
    }
    if (major < major_version_of(12) || minor == 0) return;
    if (minor != kPreviewMinorVersion) {
      throw UnsupportedVersion(subject() + " was compiled with an invalid non-zero minor version");
    }
    if (major != newest) {
      throw UnsupportedVersion(
          fmt::format("{} was compiled with preview features that are unsupported. This version of the Java Runtime "
                      "only recognizes preview features for class file version {}.{}",
                      subject(), newest, minor));
    }
    if (!options_.enable_preview && !options_.trusted) {
      throw UnsupportedVersion(
          fmt::format("Preview features are not enabled for {}. Try running with '--enable-preview'", subject()));
    }
  }

  void read_constant_pool() {
    const std::span<Tag> tags = read_table_size<Tag>(in_, 1);
    if (tags.empty()) reject(file_, "Illegal constant pool size 0");
    const std::span<uint32_t> offsets = allocate<uint32_t>(arena_, tags.size());
    tags[0] = Tag::Unusable;
    offsets[0] = 0;

    // A local cursor stays in registers; a member would be reloaded after each store of a tag.
    ByteReader in = in_;
    const uint8_t* const base = file_.bytes.data();
    for (size_t i = 1; i < tags.size(); ++i) {
      const Tag tag = tags[i] = Tag{in.u1()};
      offsets[i] = static_cast<uint32_t>(in.position() - base);
      in.skip(tag == Tag::Utf8 ? in.u2() : constant_size(tag));
      if (tag == Tag::Long || tag == Tag::Double) {
        if (++i == tags.size()) reject(file_, fmt::format("Invalid constant pool entry {}", i - 1));
        tags[i] = Tag::Unusable;
        offsets[i] = 0;
      }
    }
    in_ = in;
    file_.pool = ConstantPool(base, tags, offsets.data());
  }

  size_t constant_size(Tag tag) const {
    static constexpr uint8_t kSizeByTag[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    const auto code = static_cast<size_t>(tag);
    if (code >= std::size(kSizeByTag) || kSizeByTag[code] == 0)
      reject(file_, fmt::format("Unknown constant tag {}", code));
    return kSizeByTag[code];
  }

  void read_class_flags() {
    file_.access = in_.u2() & (file_.major_version >= major_version_of(9) ? kClassFlags | kAccModule : kClassFlags);
    file_.access = with_implied_class_flags(file_.access, file_.major_version);
    if ((file_.access & kAccModule) != 0 && !options_.allow_module) {
      throw NotAClass(fmt::format("{} is not a class because access_flag ACC_MODULE is set", file_.name));
    }
  }

  void read_class_names() {
    file_.this_class = in_.u2();
    if (file_.pool.tag(file_.this_class) != Tag::Class) {
      reject(file_, fmt::format("Invalid this class index {} in constant pool", file_.this_class));
    }
    file_.name = file_.pool.class_name(file_.this_class);

    file_.super_class = in_.u2();
    if (file_.pool.tag(file_.super_class) == Tag::Class) {
      file_.super_name = file_.pool.class_name(file_.super_class);
    } else if (file_.super_class != 0 || (file_.name != kObjectName && (file_.access & kAccModule) == 0)) {
      reject(file_, fmt::format("Invalid superclass index {}", file_.super_class));
    }

    const std::span<uint16_t> interfaces = read_table_size<uint16_t>(in_, 2);
    for (uint16_t& index : interfaces) {
      index = in_.u2();
      require_tag(file_, index, Tag::Class, "interface name");
    }
    file_.interfaces = interfaces;
  }

  std::span<const Member> read_members(Place place) {
    const std::span<Member> members = read_table_size<Member>(in_, 8);
    for (Member& member : members) {
      member.access = in_.u2() & (place == Place::Field ? kFieldFlags : kMethodFlags);
      member.name_index = in_.u2();
      member.descriptor_index = in_.u2();
      require_tag(file_, member.name_index, Tag::Utf8, "member name");
      require_tag(file_, member.descriptor_index, Tag::Utf8, "member signature");
      member.name = file_.pool.utf8(member.name_index);
      member.descriptor = file_.pool.utf8(member.descriptor_index);
      member.attributes = read_attributes(in_, place);
      if (place == Place::Method && member.name == kInitializerName) member.access = initializer_flags(member.access);
      member.access |= synthetic_flag(member.attributes);
      const Attribute* code = find_attribute(member.attributes, AttributeKind::Code);
      member.code = code != nullptr ? read_code(code->bytes) : nullptr;
    }
    return members;
  }

  uint16_t initializer_flags(uint16_t declared) const {
    if ((declared & kAccStatic) == 0 && file_.major_version >= major_version_of(7)) {
      reject(file_, "Method <clinit> is not static");
    }
    return kAccStatic;
  }

  const Code* read_code(Bytes bytes) {
    ByteReader in(bytes);
    Code& code = allocate<Code>(arena_, 1).front();
    code.max_stack = in.u2();
    code.max_locals = in.u2();
    const uint32_t length = in.u4();
    if (length == 0 || length > UINT16_MAX) reject(file_, fmt::format("Invalid method Code length {}", length));
    code.bytecode = in.bytes(length);
    const std::span<ExceptionHandler> handlers = read_table_size<ExceptionHandler>(in, 8);
    for (ExceptionHandler& handler : handlers) handler = {in.u2(), in.u2(), in.u2(), in.u2()};
    code.handlers = handlers;
    code.attributes = read_attributes(in, Place::Code);
    if (!in.at_end()) reject(file_, "Code segment has wrong length");
    return &code;
  }

  Attributes read_attributes(ByteReader& in, Place place) {
    const std::span<Attribute> attributes = read_table_size<Attribute>(in, 6);
    for (Attribute& attribute : attributes) attribute = read_attribute(in, file_, place);
    return attributes;
  }

  ByteReader in_;
  std::pmr::memory_resource& arena_;
  const ReadOptions& options_;
  ClassFile file_{};
};

}  // namespace

const ClassFile& read_class(Bytes bytes, std::pmr::memory_resource& arena, const ReadOptions& options) {
  return Reader(bytes, arena, options).read();
}

void reject(const ClassFile& file, std::string_view problem) {
  throw FormatError(fmt::format("{} in class file {}", problem, file.name));
}

void reject_index(const ClassFile& file, size_t index, std::string_view purpose) {
  reject(file, fmt::format("Invalid constant pool index {}{}{}", index, purpose.empty() ? "" : " for ", purpose));
}

}  // namespace heddle::classfile
