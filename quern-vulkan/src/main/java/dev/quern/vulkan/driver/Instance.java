package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_FALSE;
import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.vkCreateInstance;
import static org.lwjgl.vulkan.VK10.vkDestroyInstance;
import static org.lwjgl.vulkan.VK10.vkEnumerateInstanceExtensionProperties;
import static org.lwjgl.vulkan.VK10.vkEnumeratePhysicalDevices;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;
import static org.lwjgl.vulkan.VK13.VK_API_VERSION_1_3;

import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Library;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Platform;
import org.lwjgl.vulkan.EXTDebugUtils;
import org.lwjgl.vulkan.EXTValidationFeatures;
import org.lwjgl.vulkan.KHRPortabilityEnumeration;
import org.lwjgl.vulkan.VK;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkDebugUtilsMessengerCallbackDataEXT;
import org.lwjgl.vulkan.VkDebugUtilsMessengerCallbackEXT;
import org.lwjgl.vulkan.VkDebugUtilsMessengerCreateInfoEXT;
import org.lwjgl.vulkan.VkExtensionProperties;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkValidationFeaturesEXT;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A connection to the Vulkan loader, and the messages of its validation layer. */
final class Instance implements AutoCloseable {
    private static final String VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";

    /** Without this, the loader hides drivers such as MoltenVK. */
    private static final String PORTABILITY = "VK_KHR_portability_enumeration";

    private final VkInstance handle;
    private final Queue<String> messages = new ConcurrentLinkedQueue<>();
    private @Nullable VkDebugUtilsMessengerCallbackEXT callback;
    private long messenger;

    Instance(boolean validates) {
        requireLoader();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            var application =
                    VkApplicationInfo.calloc(stack)
                            .sType$Default()
                            .pEngineName(stack.UTF8("Quern"))
                            .apiVersion(VK_API_VERSION_1_3);
            var info =
                    VkInstanceCreateInfo.calloc(stack)
                            .sType$Default()
                            .pApplicationInfo(application);
            PointerBuffer extensions = stack.mallocPointer(3);
            if (hasExtension(PORTABILITY)) {
                extensions.put(stack.UTF8(PORTABILITY));
                info.flags(
                        KHRPortabilityEnumeration.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR);
            }
            if (validates) addValidation(info, extensions, stack);
            info.ppEnabledExtensionNames(extensions.flip());
            PointerBuffer made = stack.mallocPointer(1);
            Results.check(vkCreateInstance(info, null, made), "start Vulkan");
            handle = new VkInstance(made.get(0), info);
            if (validates) listen(stack);
        }
    }

    private static void requireLoader() {
        // LWJGL's default is sun.misc.Unsafe, of which the JVM warns on standard error. The other
        // is hidden in a merged jar that is not marked Multi-Release.
        if (Configuration.MEMORY_BACKEND.get() == null
                && Library.class.getResource("MemoryBackendFFM.class") != null)
            Configuration.MEMORY_BACKEND.set("ffm");
        LwjglLibraries.unpack();
        try {
            Library.initialize();
        } catch (LinkageError e) {
            throw new CodedException("cannot load LWJGL's native library: " + e.getMessage(), e);
        }
        int version;
        try {
            lookForLoader();
            version = VK.getInstanceVersionSupported();
        } catch (LinkageError | IllegalArgumentException | IllegalStateException e) {
            throw new CodedException("no Vulkan loader is installed (Debian: libvulkan1)", e);
        }
        if (version < VK_API_VERSION_1_2) {
            throw new CodedException("the Vulkan loader is older than version 1.2");
        }
    }

    /** Fails quietly where LWJGL would print advice. On macOS, LWJGL brings a driver of its own. */
    private static void lookForLoader() {
        if (Platform.get() == Platform.MACOSX || Configuration.VULKAN_LIBRARY_NAME.get() != null)
            return;
        String name = Platform.get() == Platform.WINDOWS ? "vulkan-1.dll" : "libvulkan.so.1";
        SymbolLookup.libraryLookup(name, Arena.global());
    }

    private static boolean hasExtension(String name) {
        var count = new int[1];
        vkEnumerateInstanceExtensionProperties((CharSequence) null, count, null);
        try (var all = VkExtensionProperties.calloc(count[0])) {
            vkEnumerateInstanceExtensionProperties((CharSequence) null, count, all);
            return all.stream().anyMatch(one -> one.extensionNameString().equals(name));
        }
    }

    private static void addValidation(
            VkInstanceCreateInfo info, PointerBuffer extensions, MemoryStack stack) {
        extensions.put(stack.UTF8(EXTDebugUtils.VK_EXT_DEBUG_UTILS_EXTENSION_NAME));
        extensions.put(stack.UTF8(EXTValidationFeatures.VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME));
        int hazards =
                EXTValidationFeatures.VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
        // The layer would otherwise skip modules that a file of its own lists as valid.
        int cache = EXTValidationFeatures.VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
        info.ppEnabledLayerNames(stack.pointers(stack.UTF8(VALIDATION_LAYER)));
        info.pNext(
                VkValidationFeaturesEXT.calloc(stack)
                        .sType$Default()
                        .pEnabledValidationFeatures(stack.ints(hazards))
                        .pDisabledValidationFeatures(stack.ints(cache)));
    }

    private void listen(MemoryStack stack) {
        callback =
                VkDebugUtilsMessengerCallbackEXT.create((_, _, data, _) -> {
                    var message = VkDebugUtilsMessengerCallbackDataEXT.create(data);
                    messages.add(String.valueOf(message.pMessageString()));
                    return VK_FALSE;
                });
        var info =
                VkDebugUtilsMessengerCreateInfoEXT.calloc(stack)
                        .sType$Default()
                        .messageSeverity(
                                EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT
                                        | EXTDebugUtils
                                                .VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT)
                        .messageType(
                                EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT
                                        | EXTDebugUtils
                                                .VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT)
                        .pfnUserCallback(callback);
        LongBuffer made = stack.mallocLong(1);
        Results.check(
                EXTDebugUtils.vkCreateDebugUtilsMessengerEXT(handle, info, null, made),
                "listen to the validation layer");
        messenger = made.get(0);
    }

    VkInstance handle() {
        return handle;
    }

    /** The physical devices, in the loader's order. */
    List<VkPhysicalDevice> devices() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer count = stack.callocInt(1);
            // Some loaders report an error where no driver finds its hardware.
            if (vkEnumeratePhysicalDevices(handle, count, null) < VK_SUCCESS) return List.of();
            PointerBuffer found = stack.mallocPointer(count.get(0));
            Results.check(vkEnumeratePhysicalDevices(handle, count, found), "list the devices");
            var devices = new ArrayList<VkPhysicalDevice>();
            for (int i = 0; i < count.get(0); i++) {
                devices.add(new VkPhysicalDevice(found.get(i), handle));
            }
            return devices;
        }
    }

    /** Throws what the validation layer has said since the last call. */
    void requireNoMessages() {
        if (messages.isEmpty()) return;
        var text = new StringJoiner("\n", "the Vulkan validation layer reports: ", "");
        for (String message = messages.poll(); message != null; message = messages.poll()) {
            text.add(message);
        }
        throw new CodedException(text.toString());
    }

    @Override
    public void close() {
        if (messenger != VK_NULL_HANDLE) {
            EXTDebugUtils.vkDestroyDebugUtilsMessengerEXT(handle, messenger, null);
        }
        vkDestroyInstance(handle, null);
        if (callback != null) callback.free();
    }
}
