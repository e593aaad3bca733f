package dev.quern.runtime;

import dev.quern.runtime.spi.AccessFault;
import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** Turns what the command core reports into the exceptions and records of this API. */
final class Reports {
    private Reports() {}

    /** The exception to throw in place of one of the core's. */
    static RuntimeException of(CodedException failure) {
        if (failure.getCause() instanceof BuildException log) return log;
        RuntimeException exception = convert(failure);
        exception.setStackTrace(failure.getStackTrace());
        if (failure.getCause() != null) exception.initCause(failure.getCause());
        return exception;
    }

    private static RuntimeException convert(CodedException failure) {
        if (failure instanceof KernelFault fault) {
            AccessFault access = fault.access();
            var calls = new HashMap<Finding, List<Call>>();
            for (Bug bug : fault.bugs()) calls.put(of(bug), calls(bug.site().location()));
            return new LaunchException(
                    LaunchException.Kind.valueOf(fault.code().name()),
                    fault.kernel(),
                    fault.getMessage(),
                    of(fault.location()),
                    access == null ? null : of(access),
                    calls(fault.location()),
                    fault.bugs().stream().map(Reports::of).toList(),
                    calls);
        }
        String message = failure.getMessage();
        return switch (failure.code()) {
            case DEVICE_NOT_FOUND,
                    DEVICE_NOT_AVAILABLE,
                    DEVICE_FAILURE,
                    ALLOCATION_FAILURE,
                    NO_SUCH_FEATURE,
                    INVALID_BUFFER_SIZE,
                    INVALID_IMAGE_SIZE ->
                    new DeviceException(message);
            case INVALID_HOST_MEMORY, INVALID_OPERATION -> new IllegalStateException(message);
            case CANCELLED -> new CancellationException(message);
            default -> new ArgumentException(message);
        };
    }

    private static BadAccess of(AccessFault access) {
        return new BadAccess(
                BadAccess.Target.valueOf(access.target().name()),
                access.name(),
                access.targetSize(),
                access.offset(),
                access.size(),
                access.isWrite(),
                of(Objects.requireNonNull(access.workItem())));
    }

    private static Finding of(Bug bug) {
        Bug.Site other = bug.other();
        return new Finding(
                Finding.Kind.valueOf(bug.kind().name()),
                bug.name(),
                bug.message(),
                of(bug.site()),
                other == null ? null : of(other),
                bug.count());
    }

    private static Finding.Site of(Bug.Site site) {
        return new Finding.Site(of(site.location()), of(site.workItem()));
    }

    private static WorkItem of(ItemId item) {
        return new WorkItem(item.x(), item.y(), item.z());
    }

    private static @Nullable Location of(dev.quern.ir.@Nullable Location place) {
        return place == null ? null : new Location(place.file(), place.line(), place.column());
    }

    private static List<Call> calls(dev.quern.ir.@Nullable Location place) {
        if (place == null) return List.of();
        return place.calls().stream()
                .map(call -> new Call(Faults.sourceName(call), of(call.site())))
                .toList();
    }

    static DeviceInfo of(BackendInfo info) {
        BackendLimits limits = info.limits();
        return new DeviceInfo(
                info.name(),
                info.description(),
                info.features(),
                new DeviceLimits(
                        limits.computeUnits(),
                        limits.maxWorkGroupSize(),
                        limits.localMemory(),
                        limits.privateMemory(),
                        limits.maxAllocation(),
                        limits.printfBuffer(),
                        limits.maxImage2dSize(),
                        limits.maxImage3dSize(),
                        limits.maxImageLayers(),
                        limits.maxImageBufferSize()));
    }
}
