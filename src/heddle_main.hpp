#pragma once

/// The whole `heddle` command. It lives in libjvm.so, which the JDK's native libraries must find already loaded.
extern "C" [[gnu::visibility("default")]] int heddle_main(int argc, char** argv);
