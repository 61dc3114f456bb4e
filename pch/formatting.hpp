// Precompiled for the libraries that format text.

#include <fmt/core.h>

#include "pch/standard.hpp"
