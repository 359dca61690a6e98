#include <scenarios/module_owner.h>

#include <scenarios/base.h>

#include <fnmatch.h>

/* The first pattern that matches decides. */
static const struct {
    const char *pattern;
    sc_module_owner owner;
} rules[] = {
    {"/usr/lib*.so*", SC_MODULE_SYSTEM},
    {"/lib*.so*", SC_MODULE_SYSTEM},
    {"/run/host/*.so*", SC_MODULE_SYSTEM},
    {"*/pressure-vessel/*.so*", SC_MODULE_SYSTEM},
    {"*/steam-runtime*.so*", SC_MODULE_SYSTEM},
    {"*/*_dri.so", SC_MODULE_SYSTEM},
    {"*/libnvidia*", SC_MODULE_SYSTEM},
    {"*/libGL*", SC_MODULE_SYSTEM},
    {"*/libEGL*", SC_MODULE_SYSTEM},
    {"*/libvulkan*", SC_MODULE_SYSTEM},
    {"*/libgallium*", SC_MODULE_SYSTEM},
    {"*/libLLVM*", SC_MODULE_SYSTEM},
    {"*/libpoolbench_*", SC_MODULE_SYSTEM},
    {"/usr/local/*", SC_MODULE_GAME},
    {"/usr/*", SC_MODULE_INSTALLED},
    {"/bin/*", SC_MODULE_INSTALLED},
    {"/lib*", SC_MODULE_INSTALLED},
    {"*/*", SC_MODULE_GAME},
};

sc_module_owner sc_module_owner_of(const char *path) {
    for (size_t i = 0; i < SC_COUNT(rules); i++) {
        if (fnmatch(rules[i].pattern, path, 0) == 0) {
            return rules[i].owner;
        }
    }
    return SC_MODULE_INSTALLED;
}
