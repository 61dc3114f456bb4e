// Runs in a folder that holds Embedded.class. A process has one VM, so each test runs in a child of its own.

#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>

#include "src/embedding/vm.hpp"

namespace heddle::embedding {
namespace {

const std::vector<std::string> kOptions{"-Djava.class.path=.", "--workers=1"};

void in_child(void (*body)(), const char* standard_error = "") {
  const auto run = [body] {
    body();
    std::exit(testing::Test::HasFailure() ? EXIT_FAILURE : EXIT_SUCCESS);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(EXIT_SUCCESS), standard_error);
}

template <typename Body>
std::string java_error_of(const Body& body) {
  try {
    body();
    return "none";
  } catch (const JavaError& error) {
    return error.what();
  }
}

jsize created_vms() {
  JavaVM* vm = nullptr;
  jsize count = -1;
  JNI_GetCreatedJavaVMs(&vm, 1, &count);
  return count;
}

std::string repeat(const std::string& text, int count) { return count == 0 ? "" : text + repeat(text, count - 1); }
void fail() { throw std::runtime_error("from C++"); }

bool finished = false;
void finish() noexcept { finished = true; }

TEST(EmbeddingTest, CallsStaticMethodsByTheirTypes) {
  in_child([] {
    Vm vm(kOptions);
    EXPECT_EQ(vm.call<int>("java.lang.Math", "max", -1, 2), 2);
    EXPECT_EQ(vm.call<double>("java.lang.Math", "max", 2.5, 1.0), 2.5);
    EXPECT_EQ(vm.call<int64_t>("java.lang.Long", "parseLong", "-5000000000"), -5'000'000'000);
    EXPECT_TRUE(vm.call<bool>("java.lang.Character", "isDigit", u'7'));
    EXPECT_EQ(vm.call<std::string>("Embedded", "threadName"), "main");
  });
}

TEST(EmbeddingTest, JavaExceptionsBecomeErrors) {
  in_child([] {
    Vm vm(kOptions);
    EXPECT_EQ(java_error_of([&] { vm.call("Absent", "run"); }), "java.lang.NoClassDefFoundError: Absent");
    EXPECT_EQ(java_error_of([&] { vm.call("Embedded", "absent"); }), "java.lang.NoSuchMethodError: absent");
    EXPECT_EQ(java_error_of([&] { vm.call<int>("java.lang.Math", "floorDiv", 1, 0); }),
              "java.lang.ArithmeticException: / by zero");
  });
}

TEST(EmbeddingTest, JavaCallsDefinedFunctions) {
  in_child([] {
    Vm vm(kOptions);
    vm.define<repeat>("Embedded", "repeat");
    vm.define<fail>("Embedded", "fail");
    EXPECT_EQ(vm.call<std::string>("Embedded", "callBack"), "ababab");
    EXPECT_EQ(java_error_of([&] { vm.call("Embedded", "fail"); }), "java.lang.RuntimeException: from C++");
    EXPECT_THROW(vm.define<fail>("Embedded", "repeat"), JavaError);
  });
}

TEST(EmbeddingTest, AnyThreadMayCall) {
  in_child([] {
    Vm vm(kOptions);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&vm] {
        for (int i = 0; i < 50; i++) {
          EXPECT_EQ(vm.call<std::string>("java.lang.Integer", "toString", i), std::to_string(i));
          if (i % 10 == 0) vm.call("java.lang.System", "gc");
        }
      });
    }
  });
}

TEST(EmbeddingTest, AProcessHasOneVmWhoseEndRunsTheShutdownHooks) {
  in_child([] {
    EXPECT_EQ(created_vms(), 0);
    {
      Vm vm(kOptions);
      EXPECT_EQ(created_vms(), 1);
      EXPECT_THROW(Vm{kOptions}, std::logic_error);
      vm.define<finish>("Embedded", "finish");
      vm.call("Embedded", "finishInShutdownHook");
      EXPECT_FALSE(finished);
    }
    EXPECT_TRUE(finished);
    EXPECT_EQ(created_vms(), 0);
  });
}

TEST(EmbeddingTest, ABadOptionIsNamedAndMayBeCorrected) {
  in_child(
      [] {
        EXPECT_THROW(Vm{{"--wrokers=1"}}, std::runtime_error);
        EXPECT_EQ(Vm(kOptions).call<int>("java.lang.Math", "abs", -1), 1);
      },
      "unknown option '--wrokers=1'");
}

}  // namespace
}  // namespace heddle::embedding
