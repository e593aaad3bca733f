package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INCOMPATIBLE_DRIVER;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;
import static org.lwjgl.vulkan.VK10.VK_ERROR_LAYER_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_HOST_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_TOO_MANY_OBJECTS;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

/** Vulkan's result codes as exceptions. */
final class Results {
    private Results() {}

    /** Throws if a call has failed. {@code action} completes "cannot ...". */
    static void check(int result, String action) {
        if (result < VK_SUCCESS) throw failure(result, action);
    }

    static CodedException failure(int result, String action) {
        ErrorCode code =
                result == VK_ERROR_OUT_OF_DEVICE_MEMORY
                        ? ErrorCode.ALLOCATION_FAILURE
                        : ErrorCode.DEVICE_FAILURE;
        return new CodedException(code, "cannot " + action + ": " + reason(result));
    }

    private static String reason(int result) {
        return switch (result) {
            case VK_ERROR_OUT_OF_HOST_MEMORY -> "out of host memory";
            case VK_ERROR_OUT_OF_DEVICE_MEMORY -> "out of device memory";
            case VK_ERROR_DEVICE_LOST ->
                    "the Vulkan device is lost, as happens when a kernel faults or outlasts the"
                            + " driver's watchdog; close it and open it again";
            case VK_ERROR_INCOMPATIBLE_DRIVER -> "no Vulkan driver is installed";
            case VK_ERROR_LAYER_NOT_PRESENT -> "the Vulkan validation layer is not installed";
            case VK_ERROR_INITIALIZATION_FAILED -> "the Vulkan driver failed to initialise it";
            case VK_ERROR_TOO_MANY_OBJECTS -> "the Vulkan driver has too many objects";
            default -> "the Vulkan driver reports error " + result;
        };
    }
}
