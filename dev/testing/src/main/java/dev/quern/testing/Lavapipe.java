package dev.quern.testing;

import org.junit.jupiter.api.Tag;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Mesa's Vulkan driver for the CPU, on which tests run whether or not the machine has a GPU. */
public final class Lavapipe {
    /** A part of the driver's name. The run on {@link SwiftShader} gives that one's. */
    private static final String GPU = System.getProperty("quern.gpu", "llvmpipe");

    private static final String DEVICE = "vulkan:gpu=" + GPU + ",validate=true";

    /** Marks a test that uses lavapipe, so that it runs on each release that Quern is tested on. */
    @Target({ElementType.TYPE, ElementType.METHOD})
    @Retention(RetentionPolicy.RUNTIME)
    @Tag("lavapipe")
    public @interface Tested {}

    private Lavapipe() {}

    /**
     * The name that opens it with these options, so that any message from the validation layer is
     * an exception. If it is not installed, see {@link Prerequisites#missing}.
     */
    public static String device(String... options) {
        if (!Probe.IS_INSTALLED) throw Prerequisites.missing(GPU + " with the validation layer");
        return options.length == 0 ? DEVICE : DEVICE + "," + String.join(",", options);
    }

    /** Asks another program, so that a fault in Quern cannot pass for a missing driver. */
    private static final class Probe {
        static final boolean IS_INSTALLED = isInstalled();

        private static boolean isInstalled() {
            Tool.Result result;
            try {
                result = Tool.of("vulkaninfo", "--summary").run();
            } catch (AssertionError | RuntimeException _) {
                return false;
            }
            return result.out().contains(GPU) && result.out().contains("KHRONOS_validation");
        }
    }
}
