package dev.quern.runtime.spi;

/** How much a device can take. Memory sizes are in bytes and image sizes in texels. */
public record BackendLimits(
        int computeUnits,
        int maxWorkGroupSize,
        long localMemory,
        long privateMemory,
        long maxAllocation,
        long printfBuffer,
        int maxImage2dSize,
        int maxImage3dSize,
        int maxImageLayers,
        int maxImageBufferSize) {

    /** The limits of a device that runs in host memory. */
    public static BackendLimits host(int computeUnits, long privateMemory) {
        return new BackendLimits(
                computeUnits,
                4096,
                1 << 20,
                privateMemory,
                1L << 36,
                4 << 20,
                32768,
                2048,
                2048,
                1 << 27);
    }
}
