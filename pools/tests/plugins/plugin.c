#include "calls.h"

const calls plugin_calls = OWN_CALLS;
