package dev.quern.runtime;

import dev.quern.abi.KernelInfo;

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
    static Range fit(Range range, KernelInfo kernel, int maxGroupSize, boolean uniform) {
        Range fitted = kernel.requiredGroupSize().isEmpty() ? range : withRequired(range, kernel);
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

    private static Range withRequired(Range range, KernelInfo kernel) {
        List<Integer> attribute = kernel.requiredGroupSize();
        long[] required = {attribute.get(0), attribute.get(1), attribute.get(2)};
        Range fitted =
                range.hasLocal()
                        ? range
                        : range.withLocal(Arrays.copyOf(required, range.dimensions()));
        for (int d = 0; d < required.length; d++) {
            if (fitted.local(d) != required[d]) {
                String problem = "is not its reqd_work_group_size, " + Range.text(required);
                throw refusal(kernel, fitted, problem);
            }
        }
        return fitted;
    }

    private static ArgumentException refusal(KernelInfo kernel, Range range, String problem) {
        var local = new long[range.dimensions()];
        Arrays.setAll(local, range::local);
        return new ArgumentException(
                "kernel '" + kernel.name() + "': local size " + Range.text(local) + " " + problem);
    }
}
