package dev.quern.testing;

/** clvk, an OpenCL driver over Vulkan that runs a compiler with clspv's command line. */
public final class Clvk {
    /** The flags that it passes. */
    public static final String FLAGS =
            "-cl-kernel-arg-info -rounding-mode-rte=16,32,64, -rewrite-packed-structs -std430-ubo-layout -decorate-nonuniform -hack-convert-to-float -hack-mul-extended -hack-image1d-buffer-bgra -arch=spir --use-native-builtins=fabs,fma, -max-pushconstant-size=128 -max-ubo-size=65536 -global-offset -long-vector -module-constants-in-storage-buffer -cl-arm-non-uniform-work-group-size -cl-arm-integer-dot-product -enable-printf -printf-buffer-size=1048576 -no-8bit-storage=pushconstant -no-16bit-storage=pushconstant";

    private Clvk() {}
}
