// The library against real classes, whole and damaged.

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "runtime/classfile/annotations.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/module_descriptor.hpp"
#include "tests/runtime/classfile/exercise.hpp"
#include "tests/runtime/classfile/jdk_classes.hpp"

namespace heddle::classfile {
namespace {

Bytes base_class(const std::string& name) { return jdk_image().find("java.base", name + ".class").value(); }

TEST(Jdk, EveryClassIsReadDecodedVerifiedAndMapped) {
  size_t count = 0;
  for (const auto& resource : jdk_image().resources()) {
    if (!resource.path.ends_with(".class")) continue;
    ASSERT_EQ(exercise(*jdk_image().find(resource.module, resource.path)), Outcome::Accepted) << resource.path;
    ++count;
  }
  EXPECT_GT(count, 5000);
}

TEST(Jdk, InferenceAcceptsJavaBaseAndAgreesWithTheReferenceMaps) {
  JdkHierarchy hierarchy;
  for (const auto& resource : jdk_image().resources()) {
    if (resource.module != "java.base" || !resource.path.ends_with(".class")) continue;
    std::pmr::monotonic_buffer_resource arena;
    const ClassFile& file =
        read_class(*jdk_image().find(resource.module, resource.path), arena, {.trusted = true, .allow_module = true});
    hierarchy.set_current(file);
    ASSERT_NO_THROW(compare_maps_with_inference(file, hierarchy)) << resource.path;
  }
}

TEST(Jdk, KnownAttributesDecodeToWhatTheSourceSays) {
  std::pmr::monotonic_buffer_resource arena;
  const ClassFile& runnable = read_class(base_class("java/lang/Runnable"), arena);
  EXPECT_EQ(source_file(runnable), "Runnable.java");
  EXPECT_TRUE(has_annotation(runnable.pool, runnable.attributes, "Ljava/lang/FunctionalInterface;"));
  EXPECT_FALSE(has_annotation(runnable.pool, runnable.attributes, "Ljava/lang/Deprecated;"));

  const ClassFile& entry = read_class(base_class("java/util/Map$Entry"), arena);
  EXPECT_EQ(entry.pool.class_name(nest_host(entry)), "java/util/Map");
  EXPECT_EQ(signature(entry.pool, entry.attributes), "<K:Ljava/lang/Object;V:Ljava/lang/Object;>Ljava/lang/Object;");
  EXPECT_EQ(entry.pool.utf8(inner_classes(entry).at(0).name_index), "Entry");
  EXPECT_EQ(bootstrap_method(entry, 1).arguments, bootstrap_methods(entry).at(1).arguments);

  const ClassFile& principal =
      read_class(jdk_image().find("jdk.net", "jdk/net/UnixDomainPrincipal.class").value(), arena);
  EXPECT_EQ(record_components(principal).value().at(1).name, "group");
  EXPECT_TRUE(permitted_subclasses(read_class(base_class("java/lang/constant/ConstantDesc"), arena)));
  EXPECT_FALSE(permitted_subclasses(entry));
}

TEST(Jdk, AModuleDescriptorIsReadOnlyOnRequest) {
  std::pmr::monotonic_buffer_resource arena;
  const Bytes bytes = jdk_image().find("java.sql", "module-info.class").value();
  EXPECT_THROW(read_class(bytes, arena), NotAClass);
  const ModuleDescriptor module = decode_module(read_class(bytes, arena, {.allow_module = true}));
  EXPECT_EQ(module.name, "java.sql");
  EXPECT_EQ(module.requirements.size(), 4);
  EXPECT_EQ(module.exports.size(), 2);
  EXPECT_EQ(module.uses, std::vector<std::string_view>{"java/sql/Driver"});
}

TEST(Jdk, EveryTruncationOfAClassIsMalformed) {
  const Bytes whole = base_class("java/util/Optional");
  for (size_t size = 0; size < whole.size(); ++size) ASSERT_EQ(exercise(whole.first(size)), Outcome::Malformed) << size;
}

TEST(Jdk, MutatedClassesAreRefusedOrHandledWhole) {
  std::mt19937 random(1);
  std::map<Outcome, int> outcomes;
  for (const char* name : {"java/util/Optional", "java/util/concurrent/FutureTask", "java/lang/Deprecated",
                           "java/util/TimerThread", "java/lang/CharacterDataLatin1", "java/io/BufferedReader"}) {
    const Bytes original = base_class(name);
    for (int round = 0; round < 4000; ++round) {
      std::vector<uint8_t> bytes(original.begin(), original.end());
      // A quarter claim an old version, which leads to inference.
      if (random() % 4 == 0) bytes[7] = 49 + random() % 2;
      for (int edits = 1 + random() % 2; edits > 0; --edits) {
        uint8_t& byte = bytes[random() % bytes.size()];
        byte = random() % 2 == 0 ? random() : byte + random() % 5 - 2;
      }
      ASSERT_NO_THROW(++outcomes[exercise(bytes)]) << name << ", round " << round;
    }
  }
  for (const Outcome outcome : {Outcome::Malformed, Outcome::Unverifiable, Outcome::Accepted})
    EXPECT_GT(outcomes[outcome], 500);
}

}  // namespace
}  // namespace heddle::classfile
