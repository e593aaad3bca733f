/** Builds and runs kernels, and has the debug device. Start at {@link dev.quern.runtime.Device}. */
// The other devices' modules are built after this one, and TwelveMonkeys declares none.
@SuppressWarnings({"module", "requires-automatic"})
module dev.quern.runtime {
    requires transitive dev.quern.compiler;

    // Only pictures need it.
    requires static transitive java.desktop;

    // Without it there are no events.
    requires static jdk.jfr;

    // Only to compile: the jar has its own copy of these.
    requires static com.twelvemonkeys.imageio.core;
    requires static com.twelvemonkeys.imageio.metadata;
    requires static com.twelvemonkeys.imageio.tiff;

    exports dev.quern.runtime;
    exports dev.quern.runtime.spi to
            dev.quern.cpu,
            dev.quern.vulkan;

    uses dev.quern.runtime.spi.CpuService;
    uses dev.quern.runtime.spi.DeviceProvider;
    uses dev.quern.runtime.spi.VulkanService;

    provides dev.quern.runtime.spi.DeviceProvider with
            dev.quern.runtime.debug.DebugProvider;
}
