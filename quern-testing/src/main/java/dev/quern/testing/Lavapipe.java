package dev.quern.testing;

/** Mesa's Vulkan driver for the CPU, on which tests run whether or not the machine has a GPU. */
public final class Lavapipe {
    private static final String DEVICE = "vulkan:gpu=llvmpipe,validate=true";

    private Lavapipe() {}

    /**
     * The name that opens it with these options, so that any message from the validation layer is
     * an exception. If it is not installed, see {@link Prerequisites#missing}.
     */
    public static String device(String... options) {
        if (!Probe.IS_INSTALLED) throw Prerequisites.missing("lavapipe with the validation layer");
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
            return result.out().contains("llvmpipe") && result.out().contains("KHRONOS_validation");
        }
    }
}
