package dev.quern.intel.resource;

import org.jspecify.annotations.Nullable;

/**
 * An argument's role in one of Intel's media extensions.
 *
 * @param operation for the two video-analytics kinds, what the sampler is set up to do
 */
public record MediaRole(Kind kind, @Nullable Operation operation) {
    /** The kinds of extension argument. "Media" is IGC's word for motion estimation. */
    public enum Kind {
        MEDIA_IMAGE,
        MEDIA_SAMPLER,
        MEDIA_BLOCK_IMAGE,
        VIDEO_ANALYTICS_IMAGE,
        VIDEO_ANALYTICS_SAMPLER
    }

    /** The types of video-analytics sampler. */
    public enum Operation {
        ERODE,
        DILATE,
        MIN_MAX_FILTER,
        CONVOLVE,
        MIN_MAX,
        CENTROID,
        BOOL_CENTROID,
        BOOL_SUM,
        LBP,
        FLOOD_FILL,
        CORRELATION;

        /** The operation of the kernel that Intel gives this name, or null. */
        static @Nullable Operation ofKernel(String name) {
            return switch (name) {
                case "erode_2d_intel" -> ERODE;
                case "dilate_2d_intel" -> DILATE;
                case "min_filter_2d_intel", "max_filter_2d_intel" -> MIN_MAX_FILTER;
                case "convolve_2d_intel", "convolve_1d_intel", "convolve_pixel_intel" -> CONVOLVE;
                case "minmax_2d_intel" -> MIN_MAX;
                case "centroid_2d_intel" -> CENTROID;
                case "bool_centroid_2d_intel" -> BOOL_CENTROID;
                case "bool_sum_2d_intel" -> BOOL_SUM;
                case "lbp_image_intel", "lbp_correlation_intel" -> LBP;
                case "floodfill_intel" -> FLOOD_FILL;
                case "correlation_search_intel" -> CORRELATION;
                default -> null;
            };
        }
    }

    MediaRole(Kind kind) {
        this(kind, null);
    }
}
