#include "host.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

static void listing(void) {
    cl_platform_id platforms[8];
    cl_uint count;
    char name[100];
    OK(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count; i++) {
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        REQUIRE(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, 5, name, NULL) == CL_INVALID_VALUE);
        puts(name);
    }
    REQUIRE(!is_loaded("libjvm.so"));
    // These are the calls that ocl-icd has just made for itself.
    cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_ALL};
    for (int i = 0; i < 3; i++) {
        clGetDeviceIDs(platforms[0], types[i], 0, NULL, &count);
        printf("%u\n", count);
    }
}

static void no_devices(void) {
    cl_uint count = 1;
    cl_int status;
    OK(clGetPlatformIDs(1, &platform, NULL));
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) == CL_DEVICE_NOT_FOUND);
    REQUIRE(count == 0);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    REQUIRE(!clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &status));
    REQUIRE(status == CL_DEVICE_NOT_FOUND);
}

static void extensions(void) {
    open_device();
    cl_int status;
    const char *name = "clCreateCommandQueueWithPropertiesKHR";
    __typeof__(&clCreateCommandQueueWithProperties) create =
        clGetExtensionFunctionAddressForPlatform(platform, name);
    OK(clFinish(create(context, device, NULL, &status)));
    __typeof__(&clCreateProgramWithIL) from_il =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    REQUIRE(!from_il(context, "text", 4, &status) && status == CL_INVALID_VALUE);
    REQUIRE(!clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchFunctionKHR"));
}

// Does what a loader does for version 2 of cl_khr_icd, and then unloads the driver.
static void second_version(void) {
    struct object { cl_icd_dispatch *table; void *data; };
    void *library = dlopen(getenv("DRIVER"), RTLD_NOW);
    void *(*extension)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    __typeof__(&clGetPlatformIDs) list = extension("clIcdGetPlatformIDsKHR");
    void *(*find)(cl_platform_id, const char *) = extension("clIcdGetFunctionAddressForPlatformKHR");
    cl_int (*set_data)(cl_platform_id, void *) = extension("clIcdSetPlatformDispatchDataKHR");
    OK(list(1, &platform, NULL));
    cl_icd_dispatch *table = ((struct object *)platform)->table;
    REQUIRE((intptr_t)table->clGetPlatformIDs == 0x4F50454E434C3331);
    REQUIRE((intptr_t)table->clUnloadCompiler == 0x4F50454E434C3331);
    REQUIRE(find(platform, "clSetContextDestructorCallback") == table->clSetContextDestructorCallback);
    REQUIRE(!find(platform, "clNoSuchFunction"));
    OK(set_data(platform, &library));
    __typeof__(&clGetDeviceIDs) get_devices = find(platform, "clGetDeviceIDs");
    OK(get_devices(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    REQUIRE(((struct object *)device)->table == table && ((struct object *)device)->data == &library);
    REQUIRE(dlclose(library) == 0);
    OK(get_devices(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
}

// This file is also built as a library, whose constructor runs inside dlopen.
#ifdef PLUGIN
__attribute__((constructor)) static void on_load(void) { no_devices(); }
#endif

static void plugin(void) {
    REQUIRE(dlopen(getenv("PLUGIN"), RTLD_NOW));
    open_device();
}

static void use_llvm(void *library) {
    void *(*create)(void) = dlsym(library, "LLVMContextCreate");
    void (*dispose)(void *) = dlsym(library, "LLVMContextDispose");
    void (*parse)(int, const char **, const char *) = dlsym(library, "LLVMParseCommandLineOptions");
    Dl_info owner;
    REQUIRE(dladdr(create, &owner) && !strcmp(owner.dli_fname, getenv("LLVM")));
    dispose(create());
    // If Quern shared this LLVM, its compilations would now print.
    parse(2, (const char *[]){"host", "-print-after-all"}, "");
}

static void llvm_before(void) {
    use_llvm(dlopen(getenv("LLVM"), RTLD_NOW | RTLD_GLOBAL));
    open_device();
    compute();
}

static void llvm_after(void) {
    open_device();
    compute();
    REQUIRE(!dlopen("libLLVM.so.20.1", RTLD_NOW | RTLD_NOLOAD));
    use_llvm(dlopen(getenv("LLVM"), RTLD_NOW | RTLD_GLOBAL));
    compute();
}

int main(int count, char **words) {
    REQUIRE(count == 2);
    CASE(listing);
    CASE(no_devices);
    CASE(extensions);
    CASE(second_version);
    CASE(plugin);
    CASE(llvm_before);
    CASE(llvm_after);
    return 2;
}
