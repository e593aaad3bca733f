/** Builds and runs kernels, and has the debug device. Start at {@link dev.quern.runtime.Device}. */
@SuppressWarnings("module") // The other devices' modules are built after this one.
module dev.quern.runtime {
    requires transitive dev.quern.compiler;
    requires transitive java.desktop;

    exports dev.quern.runtime;
    exports dev.quern.runtime.spi to
            dev.quern.cpu,
            dev.quern.vulkan;

    uses dev.quern.runtime.spi.DeviceProvider;

    provides dev.quern.runtime.spi.DeviceProvider with
            dev.quern.runtime.debug.DebugProvider;
}
