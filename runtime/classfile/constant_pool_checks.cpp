#include <fmt/core.h>

#include "runtime/classfile/format_checks.hpp"
#include "runtime/classfile/modified_utf8.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

void check_tag_is_allowed(const ClassFile& file, Tag tag) {
  const int code = static_cast<int>(tag);
  if (tag >= Tag::Module && (file.access & kAccModule) == 0) reject(file, fmt::format("Unknown constant tag {}", code));
  if (tag >= Tag::MethodHandle && file.major_version < major_version_of(tag == Tag::Dynamic ? 11 : 7)) {
    reject(file, fmt::format("Class file version does not support constant tag {}", code));
  }
}

bool is_handle_target(const ClassFile& file, ReferenceKind kind, Tag tag) {
  switch (kind) {
    case ReferenceKind::InvokeVirtual:
    case ReferenceKind::NewInvokeSpecial: return tag == Tag::Methodref;
    case ReferenceKind::InvokeStatic:
    case ReferenceKind::InvokeSpecial:
      return tag == Tag::Methodref || (tag == Tag::InterfaceMethodref && file.major_version >= major_version_of(8));
    case ReferenceKind::InvokeInterface: return tag == Tag::InterfaceMethodref;
    default: return tag == Tag::Fieldref;
  }
}

/// Checks that entry i points to entries of the right tags.
void check_links(const ClassFile& file, size_t i) {
  const ConstantPool& pool = file.pool;
  switch (pool.tag(i)) {
    case Tag::Utf8:
      if (!is_modified_utf8(pool.utf8(i), file.major_version < major_version_of(4))) {
        reject(file, "Illegal UTF8 string in constant pool");
      }
      break;
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType:
    case Tag::Module:
    case Tag::Package: require_tag(file, pool.first_u2(i), Tag::Utf8, ""); break;
    case Tag::NameAndType:
      require_tag(file, pool.first_u2(i), Tag::Utf8, "");
      require_tag(file, pool.second_u2(i), Tag::Utf8, "");
      break;
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref: require_tag(file, pool.first_u2(i), Tag::Class, ""); [[fallthrough]];
    case Tag::Dynamic:
    case Tag::InvokeDynamic: require_tag(file, pool.second_u2(i), Tag::NameAndType, ""); break;
    case Tag::MethodHandle: {
      const MethodHandleRef handle = pool.method_handle(i);
      if (handle.kind < ReferenceKind::GetField || handle.kind > ReferenceKind::InvokeInterface) {
        reject(file, fmt::format("Bad method handle kind at constant pool index {}", i));
      }
      if (!is_handle_target(file, handle.kind, pool.tag(handle.member_index))) {
        reject_index(file, handle.member_index, "method handle");
      }
      break;
    }
    default: break;
  }
}

/// Checks the names and descriptors that entry i leads to.
void check_text(const ClassFile& file, size_t i) {
  const ConstantPool& pool = file.pool;
  switch (const Tag tag = pool.tag(i)) {
    case Tag::Class:
      if (!is_class_name(pool.class_name(i), file.major_version)) {
        reject(file, fmt::format("Illegal class name \"{}\"", pool.class_name(i)));
      }
      break;
    case Tag::NameAndType: {
      const NameAndType member = pool.name_and_type(i);
      (member.descriptor.starts_with('(') ? check_method_name_and_type : check_field_name_and_type)(file, member);
      break;
    }
    // The `NameAndType` is checked as whatever it looks like, so these only need it to look like the right thing.
    case Tag::Fieldref:
    case Tag::Dynamic: {
      const NameAndType field = pool.name_and_type(pool.second_u2(i));
      if (field.descriptor.starts_with('(')) check_field_name_and_type(file, field);
      break;
    }
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
    case Tag::InvokeDynamic: {
      const NameAndType method = pool.name_and_type(pool.second_u2(i));
      if (!method.descriptor.starts_with('(')) check_method_name_and_type(file, method);
      if (tag == Tag::Methodref && method.name == kInitializerName) {
        reject(file, fmt::format("Bad method name at constant pool index {}", pool.first_u2(pool.second_u2(i))));
      }
      break;
    }
    case Tag::MethodType:
      if (!is_method_descriptor(pool.method_type(i))) check_method_name_and_type(file, {"type", pool.method_type(i)});
      break;
    case Tag::MethodHandle: {
      const MethodHandleRef handle = pool.method_handle(i);
      const bool constructs = handle.kind == ReferenceKind::NewInvokeSpecial;
      if (handle.kind >= ReferenceKind::InvokeVirtual &&
          constructs != (pool.member_ref(handle.member_index).name == kConstructorName)) {
        reject(file, fmt::format("Bad {} name at constant pool index {}", constructs ? "constructor" : "method",
                                 pool.first_u2(pool.second_u2(handle.member_index))));
      }
      break;
    }
    default: break;
  }
}

}  // namespace

void check_constant_pool(const ClassFile& file) {
  for (size_t i = 1; i < file.pool.size(); ++i) {
    check_tag_is_allowed(file, file.pool.tag(i));
    check_links(file, i);
  }
  for (size_t i = 1; i < file.pool.size(); ++i) check_text(file, i);
}

}  // namespace heddle::classfile
