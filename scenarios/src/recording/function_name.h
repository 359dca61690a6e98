#ifndef SCENARIOS_RECORDING_FUNCTION_NAME_H
#define SCENARIOS_RECORDING_FUNCTION_NAME_H

/* A demangled function's name without its return type, template arguments, parameters and compiler
 * suffixes: "std::vector::push_back". The caller frees it. */
char *sc_short_function_name(const char *function);

#endif
