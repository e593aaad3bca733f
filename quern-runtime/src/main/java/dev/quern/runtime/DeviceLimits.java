package dev.quern.runtime;

/**
 * How much a device can take. Memory sizes are in bytes and image sizes in texels.
 *
 * @param computeUnits how many work-groups can run at once
 * @param maxWorkGroupSize the most work-items in a group
 * @param localMemory for one work-group: its local variables and local arguments together
 * @param privateMemory for one work-item: the arrays and structs of its deepest chain of calls
 * @param maxAllocation the largest buffer or image
 * @param printfBuffer the room for the arguments of one launch's printf calls
 * @param maxImage2dSize the largest side of a 1D or 2D image
 * @param maxImage3dSize the largest side of a 3D image
 * @param maxImageLayers the most layers in an image array
 * @param maxImageBufferSize the longest image over a buffer
 */
public record DeviceLimits(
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

    /** The limits of a device that is unavailable. */
    static final DeviceLimits NONE = new DeviceLimits(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}
