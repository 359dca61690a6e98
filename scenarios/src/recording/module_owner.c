#include <scenarios/module_owner.h>

#include <scenarios/base.h>

#include <fnmatch.h>
#include <string.h>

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
    {"*/MonoGame.Framework.dll", SC_MODULE_SYSTEM},
    {"*/FNA.dll", SC_MODULE_SYSTEM},
    {"*/GodotSharp.dll", SC_MODULE_SYSTEM},
    {"/usr/local/*", SC_MODULE_GAME},
    {"/usr/*", SC_MODULE_INSTALLED},
    {"/bin/*", SC_MODULE_INSTALLED},
    {"/lib*", SC_MODULE_INSTALLED},
    {"*/*", SC_MODULE_GAME},
};

/* A published game has these in its own folder. */
bool sc_is_dotnet_library(const char *path) {
    static const char *const patterns[] = {"System.*dll",
                                           "Microsoft.CSharp.dll",
                                           "Microsoft.VisualBasic*.dll",
                                           "Microsoft.Win32.*.dll",
                                           "dotnet",
                                           "libcoreclr.so",
                                           "libclrjit.so",
                                           "libclrgc*.so",
                                           "libhostfxr.so",
                                           "libhostpolicy.so",
                                           "libSystem.*.so"};
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < SC_COUNT(patterns); i++) {
        if (fnmatch(patterns[i], slash != NULL ? slash + 1 : path, 0) == 0) {
            return true;
        }
    }
    return false;
}

sc_module_owner sc_module_owner_of(const char *path) {
    if (sc_is_dotnet_library(path)) {
        return SC_MODULE_SYSTEM;
    }
    for (size_t i = 0; i < SC_COUNT(rules); i++) {
        if (fnmatch(rules[i].pattern, path, 0) == 0) {
            return rules[i].owner;
        }
    }
    return SC_MODULE_INSTALLED;
}
