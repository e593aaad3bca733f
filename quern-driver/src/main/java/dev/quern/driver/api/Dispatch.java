package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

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
            // A root device is not counted.
            case clRetainDevice, clReleaseDevice, clRetainDeviceEXT, clReleaseDeviceEXT ->
                    ClDevice.of(first);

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
            case clEnqueueBarrierWithWaitList ->
                    ClQueue.of(first).enqueue(call, 1, CL_COMMAND_BARRIER, Marker.barrier());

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
            case clEnqueueCopyBuffer -> BufferCommands.copy(call);
            case clEnqueueCopyBufferRect -> BufferCommands.copyRect(call);
            case clEnqueueFillBuffer -> BufferCommands.fill(call);

            case clGetSupportedImageFormats -> ImageFormats.getSupported(call);
            case clGetImageInfo -> ClImage.getInfo(call);
            case clEnqueueReadImage -> ImageCommands.readOrWrite(call, false);
            case clEnqueueWriteImage -> ImageCommands.readOrWrite(call, true);
            case clEnqueueCopyImage -> ImageCommands.copy(call);
            case clEnqueueCopyImageToBuffer -> ImageCommands.copyToBuffer(call);
            case clEnqueueCopyBufferToImage -> ImageCommands.copyFromBuffer(call);
            case clEnqueueFillImage -> ImageCommands.fill(call);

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
            default -> throw absent(function, call.word(0));
        };
    }

    /** The refusal of an optional function, once its first argument has been checked. */
    private static Refusal absent(EntryPoint function, long first) {
        switch (function) {
            case clCreateSubDevices, clCreateSubDevicesEXT -> {
                ClDevice.of(first);
                return new Refusal(CL_INVALID_VALUE, "the device has no way to be partitioned");
            }
            case clSVMAlloc, clSVMFree, clSetDefaultDeviceCommandQueue -> ClContext.of(first);
            case clSetCommandQueueProperty,
                    clEnqueueNativeKernel,
                    clEnqueueSVMFree,
                    clEnqueueSVMMemcpy,
                    clEnqueueSVMMemFill,
                    clEnqueueSVMMap,
                    clEnqueueSVMUnmap,
                    clEnqueueSVMMigrateMem ->
                    ClQueue.of(first);
            case clSetKernelArgSVMPointer, clSetKernelExecInfo -> ClKernel.of(first);
            case clSetProgramReleaseCallback -> ClProgram.of(first);
            default -> {}
        }
        return new Refusal(CL_INVALID_OPERATION, "no device has this optional feature");
    }
}
