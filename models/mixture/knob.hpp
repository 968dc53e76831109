#pragma once
#include <cstdlib>
template <class T>
T knob(const char* name, T usual) {
  const char* v = getenv(name);
  return v ? static_cast<T>(atof(v)) : usual;
}
