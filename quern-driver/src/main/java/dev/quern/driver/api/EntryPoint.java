package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;

/**
 * The functions of the API, in the order of the loader's dispatch table, and then the extensions'.
 */
public enum EntryPoint {
    clGetPlatformIDs,
    clGetPlatformInfo,
    clGetDeviceIDs,
    clGetDeviceInfo,
    clCreateContext(5),
    clCreateContextFromType(4),
    clRetainContext,
    clReleaseContext,
    clGetContextInfo,
    clCreateCommandQueue(3),
    clRetainCommandQueue,
    clReleaseCommandQueue,
    clGetCommandQueueInfo,
    clSetCommandQueueProperty,
    clCreateBuffer(4),
    clCreateImage2D(7),
    clCreateImage3D(9),
    clRetainMemObject,
    clReleaseMemObject,
    clGetSupportedImageFormats,
    clGetMemObjectInfo,
    clGetImageInfo,
    clCreateSampler(4),
    clRetainSampler,
    clReleaseSampler,
    clGetSamplerInfo,
    clCreateProgramWithSource(4),
    clCreateProgramWithBinary(6),
    clRetainProgram,
    clReleaseProgram,
    clBuildProgram,
    clUnloadCompiler,
    clGetProgramInfo,
    clGetProgramBuildInfo,
    clCreateKernel(2),
    clCreateKernelsInProgram,
    clRetainKernel,
    clReleaseKernel,
    clSetKernelArg,
    clGetKernelInfo,
    clGetKernelWorkGroupInfo,
    clWaitForEvents,
    clGetEventInfo,
    clRetainEvent,
    clReleaseEvent,
    clGetEventProfilingInfo,
    clFlush,
    clFinish,
    clEnqueueReadBuffer,
    clEnqueueWriteBuffer,
    clEnqueueCopyBuffer,
    clEnqueueReadImage,
    clEnqueueWriteImage,
    clEnqueueCopyImage,
    clEnqueueCopyImageToBuffer,
    clEnqueueCopyBufferToImage,
    clEnqueueMapBuffer(9),
    clEnqueueMapImage(11),
    clEnqueueUnmapMemObject,
    clEnqueueNDRangeKernel,
    clEnqueueTask,
    clEnqueueNativeKernel,
    clEnqueueMarker,
    clEnqueueWaitForEvents,
    clEnqueueBarrier,
    clGetExtensionFunctionAddress(EntryPoint.NO_STATUS),
    clCreateFromGLBuffer(3),
    clCreateFromGLTexture2D(5),
    clCreateFromGLTexture3D(5),
    clCreateFromGLRenderbuffer(3),
    clGetGLObjectInfo,
    clGetGLTextureInfo,
    clEnqueueAcquireGLObjects,
    clEnqueueReleaseGLObjects,
    clGetGLContextInfoKHR,
    clGetDeviceIDsFromD3D10KHR,
    clCreateFromD3D10BufferKHR(3),
    clCreateFromD3D10Texture2DKHR(4),
    clCreateFromD3D10Texture3DKHR(4),
    clEnqueueAcquireD3D10ObjectsKHR,
    clEnqueueReleaseD3D10ObjectsKHR,
    clSetEventCallback,
    clCreateSubBuffer(4),
    clSetMemObjectDestructorCallback,
    clCreateUserEvent(1),
    clSetUserEventStatus,
    clEnqueueReadBufferRect,
    clEnqueueWriteBufferRect,
    clEnqueueCopyBufferRect,
    clCreateSubDevicesEXT,
    clRetainDeviceEXT,
    clReleaseDeviceEXT,
    clCreateEventFromGLsyncKHR(2),
    clCreateSubDevices,
    clRetainDevice,
    clReleaseDevice,
    clCreateImage(5),
    clCreateProgramWithBuiltInKernels(4),
    clCompileProgram,
    clLinkProgram(8),
    clUnloadPlatformCompiler,
    clGetKernelArgInfo,
    clEnqueueFillBuffer,
    clEnqueueFillImage,
    clEnqueueMigrateMemObjects,
    clEnqueueMarkerWithWaitList,
    clEnqueueBarrierWithWaitList,
    clGetExtensionFunctionAddressForPlatform(EntryPoint.NO_STATUS),
    clCreateFromGLTexture(5),
    clGetDeviceIDsFromD3D11KHR,
    clCreateFromD3D11BufferKHR(3),
    clCreateFromD3D11Texture2DKHR(4),
    clCreateFromD3D11Texture3DKHR(4),
    clCreateFromDX9MediaSurfaceKHR(5),
    clEnqueueAcquireD3D11ObjectsKHR,
    clEnqueueReleaseD3D11ObjectsKHR,
    clGetDeviceIDsFromDX9MediaAdapterKHR,
    clEnqueueAcquireDX9MediaSurfacesKHR,
    clEnqueueReleaseDX9MediaSurfacesKHR,
    clCreateFromEGLImageKHR(5),
    clEnqueueAcquireEGLObjectsKHR,
    clEnqueueReleaseEGLObjectsKHR,
    clCreateEventFromEGLSyncKHR(3),
    clCreateCommandQueueWithProperties(3),
    clCreatePipe(5),
    clGetPipeInfo,
    clSVMAlloc(EntryPoint.NO_STATUS),
    clSVMFree,
    clEnqueueSVMFree,
    clEnqueueSVMMemcpy,
    clEnqueueSVMMemFill,
    clEnqueueSVMMap,
    clEnqueueSVMUnmap,
    clCreateSamplerWithProperties(2),
    clSetKernelArgSVMPointer,
    clSetKernelExecInfo,
    clGetKernelSubGroupInfoKHR,
    clCloneKernel(1),
    clCreateProgramWithIL(3),
    clEnqueueSVMMigrateMem,
    clGetDeviceAndHostTimer,
    clGetHostTimer,
    clGetKernelSubGroupInfo,
    clSetDefaultDeviceCommandQueue,
    clSetProgramReleaseCallback,
    clSetProgramSpecializationConstant,
    clCreateBufferWithProperties(5),
    clCreateImageWithProperties(6),
    clSetContextDestructorCallback,
    clGetKernelSuggestedLocalWorkSizeKHR,
    clCreateCommandQueueWithPropertiesKHR(3),
    clCreateCommandBufferKHR(3),
    clRetainCommandBufferKHR,
    clReleaseCommandBufferKHR,
    clFinalizeCommandBufferKHR,
    clEnqueueCommandBufferKHR,
    clGetCommandBufferInfoKHR,
    clCommandBarrierWithWaitListKHR,
    clCommandCopyBufferKHR,
    clCommandCopyBufferRectKHR,
    clCommandCopyBufferToImageKHR,
    clCommandCopyImageKHR,
    clCommandCopyImageToBufferKHR,
    clCommandFillBufferKHR,
    clCommandFillImageKHR,
    clCommandNDRangeKernelKHR,
    clCommandSVMMemcpyKHR,
    clCommandSVMMemFillKHR;

    private static final int RETURNS_STATUS = -1;
    private static final int NO_STATUS = -2;

    /** The position of {@code errcode_ret}, or one of the two above. */
    private final int statusAt;

    EntryPoint() {
        this(RETURNS_STATUS);
    }

    EntryPoint(int statusAt) {
        this.statusAt = statusAt;
    }

    /** Runs the function on the arguments at an address, and gives its result. It never throws. */
    public long call(long arguments) {
        var call = new Call(arguments);
        try {
            if (statusAt == RETURNS_STATUS) {
                Dispatch.run(this, call);
                return CL_SUCCESS;
            }
            if (statusAt != NO_STATUS) Pointers.putInt(call.word(statusAt), CL_SUCCESS);
            return Dispatch.make(this, call);
        } catch (Throwable failure) {
            int status = Failures.explain(this, call, failure);
            if (statusAt == RETURNS_STATUS) return status;
            if (statusAt != NO_STATUS) Pointers.putInt(call.word(statusAt), status);
            return 0;
        }
    }
}
