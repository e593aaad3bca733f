package dev.quern.runtime;

import dev.quern.runtime.core.MotionEstimation;
import dev.quern.source.Source;

import java.util.List;

/** The kernels that ship with Quern. {@link Device#builtInKernel} builds one. */
public final class BuiltInKernels {
    /** The kernel of {@code cl_intel_motion_estimation}. */
    public static final String MOTION_ESTIMATION = MotionEstimation.NAME;

    private BuiltInKernels() {}

    /** The names that {@link Device#builtInKernel} takes. */
    public static List<String> names() {
        return List.of(MOTION_ESTIMATION);
    }

    /**
     * A kernel's OpenCL C.
     *
     * @throws ArgumentException if none has this name
     */
    public static Source source(String name) {
        if (!names().contains(name)) {
            throw new ArgumentException(
                    "there is no built-in kernel '" + name + "'; there is " + MOTION_ESTIMATION);
        }
        return MotionEstimation.source();
    }
}
