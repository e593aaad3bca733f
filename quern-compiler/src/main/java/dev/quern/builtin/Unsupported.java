package dev.quern.builtin;

import org.jspecify.annotations.Nullable;

/** The functions of OpenCL C's optional features that no Quern target has. */
final class Unsupported {
    private Unsupported() {}

    /** The feature that a function belongs to, or null if the name is not one of these. */
    static @Nullable String featureOf(String name) {
        return switch (name) {
            case "enqueue_kernel",
                    "enqueue_marker",
                    "get_default_queue",
                    "ndrange_1D",
                    "ndrange_2D",
                    "ndrange_3D",
                    "get_kernel_work_group_size",
                    "get_kernel_preferred_work_group_size_multiple",
                    "get_kernel_sub_group_count_for_ndrange",
                    "get_kernel_max_sub_group_size_for_ndrange",
                    "retain_event",
                    "release_event",
                    "create_user_event",
                    "is_valid_event",
                    "set_user_event_status",
                    "capture_event_profiling_info" ->
                    "device-side enqueue";
            default -> null;
        };
    }
}
