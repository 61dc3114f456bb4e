#include "gc/memory_limit.hpp"
#include "src/commands/help.hpp"
#include "src/options/arguments.hpp"
#include "src/options/command_line.hpp"
#include "src/options/vm_options.hpp"
#include "tests/src/fixtures.hpp"

namespace heddle::cli {
namespace {

using Kind = runtime::Program::Kind;
using Words = std::vector<std::string>;

class CommandLine : public InEmptyFolder {
 protected:
  runtime::Program parse(std::string_view line) {
    settings = {};
    return parse_command_line(split_variable("the test", line), settings).value_or(runtime::Program{});
  }

  std::string error(std::string_view line) {
    return error_of([&] { parse(line); });
  }

  std::string property(std::string_view name) const {
    const std::string* value = settings.property(name);
    return value != nullptr ? *value : "unset";
  }

  Settings settings;
};

TEST(ArgumentFile, FollowsJavasQuotingRules) {
  const std::pair<const char*, Words> cases[] = {
      {" a\tb\n\fc ", {"a", "b", "c"}},
      {R"(k"q r"z 'a"b' "")", {"kq rz", "a\"b", ""}},
      {R"("x\ty\\\q" a\b)", {"x\ty\\q", "a\\b"}},
      {"\"open\nnext \"last", {"open", "next", "last"}},
      {"\"a\\\r\n   b\"", {"ab"}},
      {"# note\na #b c\n\"#\" d#e\nf", {"a", "#", "f"}},
      {"-ea\r\nMain\r\n", {"-ea", "Main"}},
      {"\"a\\", {"a"}},
      {"", {}},
  };
  for (const auto& [text, words] : cases) EXPECT_EQ(split_argument_file(text), words) << text;
}

TEST_F(CommandLine, EverythingAfterTheMainClassBelongsToTheProgram) {
  const runtime::Program program = parse("-ea Main -Xmx1 @file 'a b'");
  EXPECT_EQ(program.kind, Kind::Class);
  EXPECT_EQ(program.name, "Main");
  EXPECT_EQ(program.arguments, (Words{"-Xmx1", "@file", "a b"}));
  EXPECT_EQ(property("java.class.path"), ".");
  EXPECT_EQ(property("sun.java.command"), "Main -Xmx1 @file a b");
  EXPECT_EQ(property("sun.java.launcher"), "SUN_STANDARD");
}

TEST_F(CommandLine, AJarReplacesTheClassPath) {
  EXPECT_EQ(parse("-cp lib -jar -Dx=1 app.jar a").kind, Kind::Jar);
  EXPECT_EQ(property("java.class.path"), "app.jar");
  EXPECT_EQ(property("x"), "1");
}

TEST_F(CommandLine, AModuleEndsTheOptions) {
  const runtime::Program program = parse("-p mods --module=app/p.Main -ea");
  EXPECT_EQ(program.kind, Kind::Module);
  EXPECT_EQ(program.name, "app/p.Main");
  EXPECT_EQ(program.arguments, Words{"-ea"});
  EXPECT_EQ(property("jdk.module.main"), "app");
  EXPECT_EQ(property("java.class.path"), "");
  EXPECT_EQ(settings.vm.vm_arguments, Words{"--module-path=mods"});
}

TEST_F(CommandLine, SourceModeNeedsTheFileOrTheOption) {
  EXPECT_EQ(parse("Main.java").kind, Kind::Class);
  write_file("Main.java");
  EXPECT_EQ(parse("--add-modules a Main.java x").kind, Kind::Source);
  EXPECT_EQ(property("jdk.module.addmods.1"), "ALL-DEFAULT");
  EXPECT_EQ(property("sun.java.command"), "jdk.compiler/com.sun.tools.javac.launcher.Main Main.java x");
  EXPECT_EQ(parse("--source 11 script").kind, Kind::Source);
  EXPECT_EQ(property("jdk.internal.javac.source"), "11");
}

TEST_F(CommandLine, TheLastClassPathWinsAndWildcardsExpand) {
  write_file("lib/a.jar");
  setenv("CLASSPATH", "lib/*", 1);
  const std::pair<const char*, const char*> cases[] = {{"Main", "lib/a.jar"},
                                                       {"-cp x --class-path=y:lib/* Main", "y:lib/a.jar"},
                                                       {"-classpath x -Djava.class.path=z Main", "z"},
                                                       {"-cp '' Main", ""}};
  for (const auto& [line, path] : cases) {
    parse(line);
    EXPECT_EQ(property("java.class.path"), path) << line;
  }
}

TEST_F(CommandLine, ModuleOptionsBecomeNumberedProperties) {
  parse("--add-opens a/p=b --add-opens=c/q=d --patch-module a=x -Djdk.module.addopens.2=no Main");
  EXPECT_EQ(property("jdk.module.addopens.0"), "a/p=b");
  EXPECT_EQ(property("jdk.module.addopens.1"), "c/q=d");
  EXPECT_EQ(property("jdk.module.addopens.2"), "unset");
  EXPECT_EQ(property("jdk.module.patch.0"), "a=x");
}

TEST_F(CommandLine, SizesTheHeapByAShareOfMemoryUnlessItIsGiven) {
  const auto max_heap = [&](const std::string& options) {
    settings = {};
    parse(options + " Main");
    return settings.vm.gc.max_heap;
  };
  EXPECT_NEAR(max_heap("-XX:MaxRAMPercentage=1.5"), gc::usable_memory() * 0.015, 4 << 20);
  EXPECT_EQ(max_heap("-Xmx64m -XX:MaxRAMPercentage=50"), 64U << 20);
  EXPECT_EQ(max_heap("-XX:MaxRAMPercentage=0.001 -Xms1g"), 1U << 30);
  EXPECT_GE(max_heap("-Xms9g"), size_t{9} << 30);
}

TEST_F(CommandLine, FillsTheVmsOptions) {
  parse(
      "--workers=3 --gc semispace:stress=4k --stats - -Xmx64m -XX:InitialHeapSize=8M -Xmn1m -XX:ThreadStackSize=512 "
      "-ea -da:p... -esa -noverify -verbose:class -Xbootclasspath/a:x -Xbootclasspath/a:y -Dflag Main");
  const runtime::Options& vm = settings.vm;
  EXPECT_EQ(vm.threading.workers, 3U);
  EXPECT_EQ(vm.threading.stack_size, 512U << 10);
  EXPECT_EQ(vm.gc.stress_bytes, 4096U);
  EXPECT_EQ(vm.gc.max_heap, 64U << 20);
  EXPECT_EQ(vm.gc.initial_heap, 8U << 20);
  EXPECT_EQ(vm.gc.nursery_size, 1U << 20);
  ASSERT_EQ(vm.assertions.size(), 2U);
  EXPECT_EQ(vm.assertions[1].scope, "p...");
  EXPECT_TRUE(vm.assertions[0].enabled && !vm.assertions[1].enabled && vm.system_assertions);
  EXPECT_TRUE(vm.threading.statistics && vm.log_class_loading && !vm.verify_user_classes);
  EXPECT_EQ(vm.boot_class_path_append, "x:y");
  EXPECT_EQ(property("flag"), "");
  EXPECT_EQ(vm.vm_arguments.front(), "-Xmx64m");
}

TEST_F(CommandLine, ArgumentFilesExpandOnceAndOnlyBeforeTheMainClass) {
  write_file("empty");
  write_file("path", "lib");
  write_file("main", "Main @path");
  EXPECT_EQ(parse("@empty -cp @path @main @path").arguments, (Words{"@path", "@path"}));
  EXPECT_EQ(property("java.class.path"), "lib");
  EXPECT_EQ(parse("@@main").name, "@main");
  EXPECT_EQ(parse("--disable-@files @main").name, "@main");
}

TEST_F(CommandLine, VariablesApplyInJavasOrder) {
  setenv("JAVA_TOOL_OPTIONS", "-Da='t t' -Db=t", 1);
  setenv("JDK_JAVA_OPTIONS", "-Db=j -Dc=j", 1);
  setenv("_JAVA_OPTIONS", "-Dd=u", 1);
  parse("-Dc=c -Dd=c Main");
  EXPECT_EQ((Words{property("a"), property("b"), property("c"), property("d")}), (Words{"t t", "j", "c", "u"}));
  EXPECT_EQ(settings.notices.size(), 3U);
  setenv("JDK_JAVA_OPTIONS", "Main", 1);
  EXPECT_EQ(error("Main"), "JDK_JAVA_OPTIONS may not name a program, or hold -jar, --help or --version");
  setenv("JAVA_TOOL_OPTIONS", "-Da='", 1);
  EXPECT_EQ(error("Main"), "unmatched quote in JAVA_TOOL_OPTIONS");
}

TEST_F(CommandLine, TuningFlagsGetOneNote) {
  parse("-XX:+UseG1GC -server -XX:Odd=1 -XX:+IgnoreUnrecognizedVMOptions Main");
  EXPECT_EQ(settings.notices, Words{"heddle: ignoring -XX:+UseG1GC -server (no effect on this VM)"});
}

TEST_F(CommandLine, ErrorsNameTheirCause) {
  write_file("wide", std::string("-\0e\0a\0", 6));
  const std::pair<const char*, const char*> cases[] = {
      {"--wrokers=2 Main", "unknown option '--wrokers=2'; did you mean '--workers'?"},
      {"-xmx1g Main", "unknown option '-xmx1g'; did you mean '-Xmx'?"},
      {"-XX:MaxHeapSise=1g Main", "unknown option '-XX:MaxHeapSise=1g'; did you mean '-XX:MaxHeapSize'?"},
      {"-XX:MaxRAMPercentage=half Main", "-XX:MaxRAMPercentage=half: expected a number"},
      {"-XX:+Odd Main", "unknown option '-XX:+Odd' ("},
      {"--workers 0 Main", "--workers 0: expected a whole number from 1"},
      {"-cp -ea Main", "-cp needs a value: -cp PATH"},
      {"--stats", "--stats needs a value"},
      {"--jit eagre Main", "unknown JIT mode 'eagre'; did you mean 'eager'?"},
      {"--jit on:deopt=0 Main", "--jit on:deopt=0: "},
      {"--polls never Main", "--polls never: choose from loops, every=N and calls"},
      {"-javaagent:a.jar Main", "-javaagent:a.jar is not supported"},
      {"-XX:+CrashOnOutOfMemoryError Main", "-XX:+CrashOnOutOfMemoryError is not supported"},
      {"-Xmx1q Main", "-Xmx1q: '1q' is not a size"},
      {"-Xms2g -Xmx1g Main", "-Xms2g is larger than the heap"},
      {"-Xss1k Main", "-Xss1k: a stack must be from 136k to 1g"},
      {"--source 17 -jar a.jar", "-jar: only one of"},
      {"-jar", "-jar must be followed by"},
      {"@absent", "cannot read 'absent': No such file"},
      {"@.", "cannot read '.': Is a directory"},
      {"@wide", "'wide' is binary or UTF-16"},
  };
  for (const auto& [line, start] : cases) EXPECT_TRUE(error(line).starts_with(start)) << error(line);
}

TEST_F(CommandLine, AListOfVmOptionsNeedsNoLauncher) {
  parse_vm_options({"--add-reads=a=b", "--workers=5"}, settings);
  EXPECT_EQ(property("jdk.module.addreads.0"), "a=b");
  EXPECT_EQ(settings.vm.threading.workers, 5U);
  EXPECT_EQ(error_of([&] { parse_vm_options({"-jar"}, settings); }),
            "-jar belongs on the command line: it is no VM option");
}

TEST(Help, ShowsOptionsAndCollectors) {
  const std::string help = help_text({}) + list_text();
  for (const char* part : {"--workers N", "-cp, --class-path PATH", "-XmxSIZE", "stress=BYTES"}) {
    EXPECT_NE(help.find(part), std::string::npos) << part;
  }
}

}  // namespace
}  // namespace heddle::cli
