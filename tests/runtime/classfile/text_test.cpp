#include <gtest/gtest.h>

#include "runtime/classfile/descriptor.hpp"
#include "runtime/classfile/modified_utf8.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

TEST(Descriptor, WalksParametersWhoseNamesHaveParentheses) {
  constexpr std::string_view kDescriptor = "(J[[DLa)b;Z)Lc)d;";
  std::vector<std::string_view> found;
  for (const std::string_view parameter : parameters(kDescriptor)) found.push_back(parameter);
  EXPECT_EQ(found, (std::vector<std::string_view>{"J", "[[D", "La)b;", "Z"}));
  EXPECT_EQ(parameter_count(kDescriptor), 4);
  EXPECT_EQ(parameter_slots(kDescriptor), 5);
  EXPECT_EQ(class_name_of(return_descriptor(kDescriptor)), "c)d");
  EXPECT_EQ(return_type("()V"), BasicType::Void);
}

TEST(Names, FollowTheGrammar) {
  for (const char* text : {"a", "a/b-c", "[I", "[[La;"}) EXPECT_TRUE(is_class_name(text)) << text;
  for (const char* text : {"", "/a", "a/", "a//b", "a;", "[", "[V", "[L;"}) EXPECT_FALSE(is_class_name(text)) << text;
  for (const char* text : {"", "(", "()", "(V)V", "()VV", "(La)V", "I"})
    EXPECT_FALSE(is_method_descriptor(text)) << text;
  EXPECT_TRUE(is_field_descriptor(std::string(255, '[') + "I"));
  EXPECT_FALSE(is_field_descriptor(std::string(256, '[') + "I"));
  EXPECT_TRUE(is_field_name("<x>"));
  EXPECT_FALSE(is_method_name("<x>"));
  EXPECT_FALSE(is_field_name("a-b", 48));
}

TEST(ModifiedUtf8, EveryUnitSurvivesARoundTrip) {
  std::u16string units;
  for (int unit = 0; unit <= 0xffff; ++unit) units += static_cast<char16_t>(unit);
  const std::string encoded = to_modified_utf8(units);
  EXPECT_TRUE(is_modified_utf8(encoded));
  EXPECT_EQ(to_utf16(encoded), units);
}

TEST(ModifiedUtf8, EncodesNulAndSurrogatesAsJavaDoes) {
  EXPECT_EQ(to_modified_utf8(std::u16string(1, 0)), "\xc0\x80");
  EXPECT_EQ(to_modified_utf8(u"\U0001F600"), "\xed\xa0\xbd\xed\xb8\x80");
}

TEST(ModifiedUtf8, RefusesMalformedTextButStillDecodesIt) {
  EXPECT_FALSE(is_modified_utf8(std::string(1, '\0')));
  for (const char* text : {"\x80", "\xc3", "\xe2\x82", "\xc1\x81", "\xff"}) EXPECT_FALSE(is_modified_utf8(text));
  EXPECT_EQ(to_utf16("a\xe2\x82"), u"a\u00e2\u0082");
}

}  // namespace
}  // namespace heddle::classfile
