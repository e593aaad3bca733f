package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;
import static org.lwjgl.opencl.KHRCommandBuffer.CL_INVALID_COMMAND_BUFFER_KHR;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Marker;

/** Sends each function to its code. A switch costs a cold JVM less than a table of lambdas. */
final class Dispatch {
    private Dispatch() {}

    /**
     * The functions that return a status. Those of a launch loop come first, since the JVM takes
     * longer to compile the full switch than thousands of launches take.
     */
    static void run(EntryPoint function, Call call) {
        switch (function) {
            case clEnqueueNDRangeKernel -> Launches.enqueueRange(call);
            case clSetKernelArg -> ClKernel.setArgument(call);
            case clSetKernelArgSVMPointer -> ClKernel.setSharedArgument(call);
            case clFlush -> ClQueue.of(call.word(0)).core.flush();
            case clFinish -> ClQueue.of(call.word(0)).finish();
            case clWaitForEvents -> ClEvent.waitFor(call);
            case clReleaseEvent -> ClEvent.of(call.word(0)).releaseForHost(CL_INVALID_EVENT);
            default -> runOther(function, call);
        }
    }

    private static void runOther(EntryPoint function, Call call) {
        long first = call.word(0);
        switch (function) {
            case clGetPlatformInfo -> Platform.getInfo(call);
            case clGetDeviceIDs -> Platform.getDeviceIds(call);
            case clUnloadPlatformCompiler -> Platform.requireValid(first);
            case clUnloadCompiler -> {}

            case clGetDeviceInfo -> DeviceInfo.get(call);
            case clGetDeviceAndHostTimer -> ClDevice.getTimers(call, 2);
            case clGetHostTimer -> ClDevice.getTimers(call, 1);
            case clCreateSubDevices -> SubDevices.create(call);
            case clRetainDevice, clRetainDeviceEXT -> ClDevice.count(call, true);
            case clReleaseDevice, clReleaseDeviceEXT -> ClDevice.count(call, false);

            case clRetainContext -> ClContext.of(first).retainForHost();
            case clReleaseContext -> ClContext.of(first).releaseForHost(CL_INVALID_CONTEXT);
            case clGetContextInfo -> ClContext.getInfo(call);
            case clSetContextDestructorCallback -> ClContext.setDestructorCallback(call);

            case clRetainCommandQueue -> ClQueue.of(first).retainForHost();
            case clReleaseCommandQueue -> ClQueue.release(call);
            case clGetCommandQueueInfo -> ClQueue.getInfo(call);

            case clEnqueueMarker -> ClQueue.enqueueMarker(call);
            case clEnqueueBarrier -> ClQueue.of(first).core.enqueue(Marker.barrier());
            case clEnqueueWaitForEvents -> ClQueue.enqueueWaitForEvents(call);
            case clEnqueueMarkerWithWaitList ->
                    ClQueue.of(first).enqueue(call, 1, CL_COMMAND_MARKER, Marker.plain());
            case clEnqueueBarrierWithWaitList -> Recordable.BARRIER.enqueue(call);

            case clRetainEvent -> ClEvent.of(first).retainForHost();
            case clGetEventInfo -> ClEvent.getInfo(call);
            case clGetEventProfilingInfo -> ClEvent.getProfilingInfo(call);
            case clSetEventCallback -> ClEvent.setCallback(call);
            case clSetUserEventStatus -> ClEvent.setUserStatus(call);

            case clRetainMemObject -> ClMemory.of(first).retainForHost();
            case clReleaseMemObject -> ClMemory.of(first).releaseForHost(CL_INVALID_MEM_OBJECT);
            case clGetMemObjectInfo -> ClMemory.getInfo(call);
            case clSetMemObjectDestructorCallback -> ClMemory.setDestructorCallback(call);
            case clEnqueueMigrateMemObjects -> ClMemory.enqueueMigration(call);
            case clEnqueueUnmapMemObject -> Mappings.enqueueUnmap(call);
            case clGetPipeInfo -> ClPipe.getInfo(call);

            case clEnqueueReadBuffer -> BufferCommands.readOrWrite(call, false);
            case clEnqueueWriteBuffer -> BufferCommands.readOrWrite(call, true);
            case clEnqueueReadBufferRect -> BufferCommands.readOrWriteRect(call, false);
            case clEnqueueWriteBufferRect -> BufferCommands.readOrWriteRect(call, true);
            case clEnqueueCopyBuffer -> Recordable.COPY_BUFFER.enqueue(call);
            case clEnqueueCopyBufferRect -> Recordable.COPY_BUFFER_RECT.enqueue(call);
            case clEnqueueFillBuffer -> Recordable.FILL_BUFFER.enqueue(call);

            case clGetSupportedImageFormats -> ImageFormats.getSupported(call);
            case clGetImageInfo -> ClImage.getInfo(call);
            case clEnqueueReadImage -> ImageCommands.readOrWrite(call, false);
            case clEnqueueWriteImage -> ImageCommands.readOrWrite(call, true);
            case clEnqueueCopyImage -> Recordable.COPY_IMAGE.enqueue(call);
            case clEnqueueCopyImageToBuffer -> Recordable.COPY_IMAGE_TO_BUFFER.enqueue(call);
            case clEnqueueCopyBufferToImage -> Recordable.COPY_BUFFER_TO_IMAGE.enqueue(call);
            case clEnqueueFillImage -> Recordable.FILL_IMAGE.enqueue(call);

            case clRetainSampler -> ClSampler.of(first).retainForHost();
            case clReleaseSampler -> ClSampler.of(first).releaseForHost(CL_INVALID_SAMPLER);
            case clGetSamplerInfo -> ClSampler.getInfo(call);

            case clRetainProgram -> ClProgram.of(first).retainForHost();
            case clReleaseProgram -> ClProgram.of(first).releaseForHost(CL_INVALID_PROGRAM);
            case clGetProgramInfo -> ClProgram.getInfo(call);
            case clGetProgramBuildInfo -> ClProgram.getBuildInfo(call);
            case clBuildProgram -> Builds.build(call);
            case clSetProgramSpecializationConstant -> IlModule.setSpecializationConstant(call);
            case clCompileProgram -> Builds.compile(call);

            case clCreateKernelsInProgram -> ClKernel.createAll(call);
            case clRetainKernel -> ClKernel.of(first).retainForHost();
            case clReleaseKernel -> ClKernel.of(first).releaseForHost(CL_INVALID_KERNEL);
            case clGetKernelInfo -> KernelQueries.getInfo(call);
            case clGetKernelArgInfo -> KernelQueries.getArgumentInfo(call);
            case clGetKernelWorkGroupInfo -> KernelQueries.getWorkGroupInfo(call);
            case clGetKernelSubGroupInfo, clGetKernelSubGroupInfoKHR ->
                    KernelQueries.getSubGroupInfo(call);
            case clEnqueueTask -> Launches.enqueueTask(call);
            case clGetKernelSuggestedLocalWorkSizeKHR -> Launches.suggestLocalSize(call);

            case clSVMFree -> SvmCalls.free(ClContext.of(first), call.word(1));
            case clEnqueueSVMFree -> SvmCalls.enqueueFree(call);
            case clEnqueueSVMMemcpy -> SvmCalls.enqueueCopy(call);
            case clEnqueueSVMMemFill -> Recordable.SVM_FILL.enqueue(call);
            case clEnqueueSVMMap -> SvmCalls.enqueueMap(call);
            case clEnqueueSVMUnmap -> SvmCalls.enqueueUnmap(call);
            case clEnqueueSVMMigrateMem -> SvmCalls.enqueueMigration(call);
            case clSetKernelExecInfo -> SvmCalls.setExecInfo(call);

            case clRetainCommandBufferKHR -> ClCommandBuffer.of(first).retainForHost();
            case clReleaseCommandBufferKHR ->
                    ClCommandBuffer.of(first).releaseForHost(CL_INVALID_COMMAND_BUFFER_KHR);
            case clFinalizeCommandBufferKHR -> ClCommandBuffer.of(first).finish();
            case clEnqueueCommandBufferKHR -> ClCommandBuffer.enqueue(call);
            case clGetCommandBufferInfoKHR -> ClCommandBuffer.getInfo(call);
            case clCommandBarrierWithWaitListKHR ->
                    ClCommandBuffer.record(Recordable.BARRIER, call);
            case clCommandCopyBufferKHR -> ClCommandBuffer.record(Recordable.COPY_BUFFER, call);
            case clCommandCopyBufferRectKHR ->
                    ClCommandBuffer.record(Recordable.COPY_BUFFER_RECT, call);
            case clCommandCopyBufferToImageKHR ->
                    ClCommandBuffer.record(Recordable.COPY_BUFFER_TO_IMAGE, call);
            case clCommandCopyImageKHR -> ClCommandBuffer.record(Recordable.COPY_IMAGE, call);
            case clCommandCopyImageToBufferKHR ->
                    ClCommandBuffer.record(Recordable.COPY_IMAGE_TO_BUFFER, call);
            case clCommandFillBufferKHR -> ClCommandBuffer.record(Recordable.FILL_BUFFER, call);
            case clCommandFillImageKHR -> ClCommandBuffer.record(Recordable.FILL_IMAGE, call);
            case clCommandNDRangeKernelKHR -> ClCommandBuffer.record(Recordable.KERNEL, call);
            case clCommandSVMMemcpyKHR -> ClCommandBuffer.record(Recordable.SVM_COPY, call);
            case clCommandSVMMemFillKHR -> ClCommandBuffer.record(Recordable.SVM_FILL, call);

            default -> throw absent(function, first);
        }
    }

    /** The functions that return a handle or a pointer. */
    static long make(EntryPoint function, Call call) {
        return switch (function) {
            case clCreateContext -> ClContext.create(call).handle();
            case clCreateContextFromType -> ClContext.createFromType(call).handle();
            case clCreateCommandQueue -> ClQueue.create(call).handle();
            case clCreateCommandQueueWithProperties, clCreateCommandQueueWithPropertiesKHR ->
                    ClQueue.createWithProperties(call).handle();
            case clCreateUserEvent -> ClEvent.createUser(call).handle();
            case clCreateBuffer -> ClBuffer.create(call, 0, 1).handle();
            case clCreateBufferWithProperties -> ClBuffer.create(call, call.word(1), 2).handle();
            case clCreateSubBuffer -> ClBuffer.createSub(call).handle();
            case clCreateImage -> ClImage.create(call, 0, 1).handle();
            case clCreateImageWithProperties -> ClImage.create(call, call.word(1), 2).handle();
            case clCreateImage2D -> ClImage.create2d(call).handle();
            case clCreateImage3D -> ClImage.create3d(call).handle();
            case clCreatePipe -> ClPipe.create(call).handle();
            case clEnqueueMapBuffer -> BufferCommands.map(call);
            case clEnqueueMapImage -> ImageCommands.map(call);
            case clCreateSampler -> ClSampler.create(call).handle();
            case clCreateSamplerWithProperties -> ClSampler.createWithProperties(call).handle();
            case clCreateProgramWithSource -> ClProgram.createWithSource(call).handle();
            case clCreateProgramWithBinary -> ClProgram.createWithBinary(call).handle();
            case clCreateProgramWithBuiltInKernels ->
                    ClProgram.createWithBuiltInKernels(call).handle();
            case clCreateProgramWithIL -> ClProgram.createWithIl(call).handle();
            case clLinkProgram -> Builds.link(call).handle();
            case clCreateKernel -> ClKernel.create(call).handle();
            case clCloneKernel -> ClKernel.copy(call).handle();
            case clSVMAlloc -> SvmCalls.allocate(call);
            case clCreateCommandBufferKHR -> ClCommandBuffer.create(call).handle();
            default -> throw absent(function, call.word(0));
        };
    }

    /** The refusal of an optional function, once its first argument has been checked. */
    private static Refusal absent(EntryPoint function, long first) {
        switch (function) {
            case clCreateSubDevicesEXT -> ClDevice.of(first);
            case clSetDefaultDeviceCommandQueue -> ClContext.of(first);
            case clSetCommandQueueProperty, clEnqueueNativeKernel -> ClQueue.of(first);

            case clSetProgramReleaseCallback -> ClProgram.of(first);
            default -> {}
        }
        return new Refusal(CL_INVALID_OPERATION, "no device has this optional feature");
    }
}
