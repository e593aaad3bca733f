package dev.quern.runtime.core;

import dev.quern.abi.KernelInfo;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.NdRange;

import java.util.Arrays;
import java.util.List;

/** Holds a range to a kernel's attributes and a device's limits. */
final class RangeCheck {
    private RangeCheck() {}

    /**
     * The range to launch, which has the kernel's required local size if there is one.
     *
     * @param uniform whether the local size must divide the global size
     */
    static NdRange fit(NdRange range, KernelInfo kernel, int maxGroupSize, boolean uniform) {
        NdRange fitted = kernel.requiredGroupSize().isEmpty() ? range : withRequired(range, kernel);
        long items = 1;
        for (int d = 0; d < fitted.dimensions(); d++) {
            if (fitted.local(d) > maxGroupSize / items) {
                throw refusal(
                        kernel, fitted, "has over " + maxGroupSize + " work-items, the limit");
            }
            items *= fitted.local(d);
            if (uniform && fitted.global(d) % fitted.local(d) != 0) {
                String problem = "must divide the global size under -cl-uniform-work-group-size";
                throw refusal(kernel, fitted, problem);
            }
        }
        return fitted;
    }

    private static NdRange withRequired(NdRange range, KernelInfo kernel) {
        List<Integer> attribute = kernel.requiredGroupSize();
        long[] required = {attribute.get(0), attribute.get(1), attribute.get(2)};
        NdRange fitted =
                range.hasLocal()
                        ? range
                        : range.withLocal(Arrays.copyOf(required, range.dimensions()));
        for (int d = 0; d < required.length; d++) {
            if (fitted.local(d) != required[d]) {
                String problem = "is not its reqd_work_group_size, " + NdRange.text(required);
                throw refusal(kernel, fitted, problem);
            }
        }
        return fitted;
    }

    private static CodedException refusal(KernelInfo kernel, NdRange range, String problem) {
        var local = new long[range.dimensions()];
        Arrays.setAll(local, range::local);
        return new CodedException(
                ErrorCode.INVALID_WORK_GROUP_SIZE,
                "kernel '"
                        + kernel.name()
                        + "': local size "
                        + NdRange.text(local)
                        + " "
                        + problem);
    }
}
