/* Runs a kernel through a library that it opens with RTLD_LOCAL. */
#include <drywarp/module.h>

#include <dlfcn.h>
#include <string.h>

#define FIND(library, function) (__extension__(__typeof__(function) *) dlsym(library, #function))

int main(int argc, char **argv)
{
    static const char text[] = ".version 8.0\n.target sm_90\n.address_size 64\n.global .u32 word;\n"
                               ".entry k() { st.global.u32 [word], 42; }";
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    const dw_launch_config config = dw_config(1, 1);
    dw_module *module = NULL;
    void *device = NULL;
    size_t bytes = 0;
    uint32_t word = 0;
    if (library == NULL ||
        FIND(library, dw_host_module_load)("", 0, &module, "k.ptx", text, strlen(text)) != DW_OK) {
        return 1;
    }
    FIND(library, dw_host_module_launch)("", 0, module, "k", &config, sizeof config, NULL);
    FIND(library, dw_host_module_variable)("", 0, module, "word", &device, &bytes);
    FIND(library, dw_host_memcpy_to_host)("", 0, &word, device, sizeof word);
    FIND(library, dw_module_unload)(module);
    return word == 42 ? 0 : 1;
}
